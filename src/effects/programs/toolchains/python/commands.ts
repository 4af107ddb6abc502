/** The commands that pip, uv and the other managers share. */
import type { Call } from '../../../call';
import type { Program, Programs } from '../../program';
import { projectFolders, registry } from '../dependencies';
import { builder, CLEARS_CACHE, GLOBAL_INSTALL, type Options, settings } from '../kinds';
import { exists, freshOutput, output, outputFile, project, source } from '../places';
import { INDEX_OPTIONS, needsRequirement, requirementsFile, runInEnvironment, usesIndexes } from './packages';

export const GLOBAL_FLAGS = '--user --system --break-system-packages';
export const QUIET_FLAGS =
  '-q -qq --quiet -v -vv --verbose --isolated --offline --native-tls --preview --disable-pip-version-check --require-virtualenv -n --ansi';
const PIP_OPTIONS: Options = {
  ...INDEX_OPTIONS,
  '-r --requirement --requirements': requirementsFile,
  '-c --constraint --constraints --override --overrides': source,
  '-e --editable': needsRequirement,
  '-f': registry,
  '-t --target --prefix --root --src -d --dest -w --wheel-dir': output,
  '--report': outputFile,
  '--only-binary --no-binary --platform --python-version --python-platform --implementation --abi --upgrade-strategy --progress-bar -C --config-settings --group --extra --trusted-host --timeout --retries --root-user-action --resolution --prerelease --index-strategy --link-mode --torch-backend -P --upgrade-package --reinstall-package':
    'text',
};

function hasEnvironment(call: Call): boolean {
  const active = call.env('VIRTUAL_ENV') ?? call.facts.variable('VIRTUAL_ENV');
  return (
    active !== undefined ||
    projectFolders(call).some((folder) => exists(call, `${folder}/.venv`) || exists(call, `${folder}/venv`))
  );
}

export const PIP_INSTALL: Program = {
  flags: `${GLOBAL_FLAGS} --dry-run -U --upgrade --pre --reinstall`,
  options: PIP_OPTIONS,
  does: (call, args) => {
    usesIndexes(call);
    for (const requirement of args.operands) needsRequirement(call, requirement);
    if (args.has(GLOBAL_FLAGS) && !args.has('--dry-run')) GLOBAL_INSTALL.does?.(call, args);
  },
};
export const CACHE = settings('dir info list size', CLEARS_CACHE);
export const PIP: Programs = {
  'install download wheel': PIP_INSTALL,
  uninstall: {
    flags: GLOBAL_FLAGS,
    does: (call, args) =>
      args.has(GLOBAL_FLAGS) || (call.name !== 'uv' && !hasEnvironment(call))
        ? GLOBAL_INSTALL.does?.(call, args)
        : undefined,
  },
  'list show freeze check index inspect search debug hash help tree': { options: INDEX_OPTIONS },
};
export const COMPILE: Program = { operands: source, options: { ...INDEX_OPTIONS, '-o --output-file': outputFile } };

export const SYNC = builder({ '-o --output --output-file': outputFile }, { operands: 'text', does: usesIndexes });
export const ADD = builder(
  {
    '-r --requirements': source,
    '--group -G --optional --extra -E --extras --package --marker -m --rev --tag --branch --bounds --source --feature --platform':
      'text',
  },
  { operands: needsRequirement, does: usesIndexes },
);
export const BUILD = builder({ '-o --out-dir --outdir --output -d --dest': output }, { operands: project });
export const RUN: Program = { optionsFirst: true, does: (call, { operands }) => runInEnvironment(call, operands) };
export const VENV: Program = {
  flags: '--clear',
  options: { '-p --python --prompt': 'text' },
  defaultOperand: '.venv',
  does: (call, args) => {
    for (const folder of args.operands) {
      if (args.has('--clear')) freshOutput(call, folder);
      else call.makeFolder(folder);
    }
  },
};
