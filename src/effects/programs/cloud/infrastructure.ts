/** Infrastructure as code. Planning runs the project's code; applying is beyond recall. */
import {
  changesService,
  group,
  irreversible,
  LOOKS,
  reportIrreversible,
  reportReveal,
  reveals,
  SIGNS_IN,
} from '../outcomes';
import type { Program, Programs } from '../program';

export const DEPLOYS = irreversible('Deploys, or changes what is deployed.');
export const DESTROYS = irreversible('Destroys deployed resources, with their data.');
const CHANGES_STATE = irreversible('Rewrites the record of what is deployed.');

/** It runs or builds the project in the working folder. */
export const WORKS_HERE: Program = { open: true, does: (call) => call.load('.') };

const PLANS: Program = { ...WORKS_HERE, options: { '-out -generate-config-out': 'write', '-var-file': 'settings' } };

function revealsWith(spellings: string, what: string): Program {
  return {
    open: true,
    flags: spellings,
    does: (call, args) => (args.has(spellings) ? reportReveal(call, what) : undefined),
  };
}

const SHOWS_SECRETS = revealsWith('--show-secrets', "Prints the stack's secrets.");
const SHOWS_STATE = revealsWith('-json -raw', 'Prints deployed values, the sensitive ones included.');

export const INFRASTRUCTURE: Programs = {
  'terraform tofu terragrunt': {
    ...group(
      {
        'version help graph providers metadata modules': LOOKS,
        'validate get plan': PLANS,
        init: {
          ...WORKS_HERE,
          flags: '-migrate-state -force-copy',
          does: (call, args) =>
            args.has('-migrate-state -force-copy') ? CHANGES_STATE.does?.(call, args) : call.load('.'),
        },
        fmt: {
          open: true,
          flags: '-check -diff -recursive',
          defaultOperand: '.',
          does(call, args) {
            if (args.has('-check')) return;
            for (const path of args.operands)
              call.write(path, {
                how: 'edit',
                recursive: true,
                filter: { skipsHidden: true, include: ['*.tf', '*.tftest.hcl'] },
              });
          },
        },
        'show output': SHOWS_STATE,
        state: group({
          'list show': LOOKS,
          pull: reveals('Prints the whole state, secrets included.'),
          'mv rm push replace-provider': CHANGES_STATE,
        }),
        workspace: group({
          'list show': LOOKS,
          'select new': changesService('Switches to the environment {}.'),
          delete: CHANGES_STATE,
        }),
        'apply test': DEPLOYS,
        destroy: DESTROYS,
        'import refresh taint untaint force-unlock': CHANGES_STATE,
        'login logout': SIGNS_IN,
      },
      { '-chdir': 'folder' },
    ),
    style: 'words',
  },
  pulumi: group(
    {
      'version about whoami logs': LOOKS,
      'preview install': { ...WORKS_HERE, options: { '--show-secrets': 'unknown' } },
      stack: {
        ...SHOWS_SECRETS,
        subcommands: {
          'ls output history export': SHOWS_SECRETS,
          'select init': changesService('Switches to the stack {}.'),
          'rm import rename': CHANGES_STATE,
        },
      },
      config: {
        ...SHOWS_SECRETS,
        subcommands: { get: reveals('Prints the setting {}, which may be a secret.'), 'set set-all rm': WORKS_HERE },
      },
      'up update watch': DEPLOYS,
      'destroy down': DESTROYS,
      'refresh import state cancel': CHANGES_STATE,
      'login logout': SIGNS_IN,
    },
    { '-C --cwd': 'folder', '-s --stack': 'text' },
  ),
  'cdk cdktf sam serverless sls sst': group(
    {
      'ls list doctor info logs version': LOOKS,
      'synth synthesize diff build validate package offline local get': WORKS_HERE,
      'deploy bootstrap sync publish rollback watch dev': DEPLOYS,
      'destroy delete remove': DESTROYS,
    },
    { '-a --app': 'run', '--profile --stage --region': 'text' },
  ),
  packer: { ...group({ 'version inspect': LOOKS, 'validate fmt init': WORKS_HERE, build: DEPLOYS }), style: 'words' },
  'ansible-playbook ansible': {
    open: true,
    flags: '--syntax-check --list-hosts --list-tasks --list-tags',
    does(call, args) {
      if (args.has('--syntax-check --list-hosts --list-tasks --list-tags')) call.load('.');
      else reportIrreversible(call, `Changes the machines in an Ansible inventory (${call.name}).`);
    },
  },
};
