/** The large clouds. Their thousands of commands follow conventions, so each is judged by its verb. */

import { childOf, nameOf } from '../../../model/paths';
import { isKnown, type Stream, showText } from '../../../shell/text';
import type { Call } from '../../call';
import { isFolder } from '../files/disk';
import { runsElsewhere } from '../network/elsewhere';
import { DOWNLOAD, group, irreversible, LOOKS } from '../outcomes';
import type { Arguments, Program, Programs } from '../program';
import { reportIrreversible, reportMachine, reportReveal, reportService, reportWild } from '../reports';
import { readInput } from '../roles';

const READS =
  /^(describe|list|ls|get|show|head|lookup|search|scan|query|batch-get|filter|tail|logs|read|wait|validate|status|info|version|help|exists|check|whoami|view)(-|$)/;
const DESTROYS =
  /^(batch-)?(delete|destroy|terminate|purge|remove|rm|deregister|drop|reset|restore|revoke|disable|detach|schedule-key-deletion|empty|wipe|uninstall)(-|$)/;
const DEPLOYS =
  /^(deploy|publish|promote|rollback|release|up|submit|apply|sync|swap|update-(function|service|stack|traffic)|create-(deployment|stack)|execute-change-set|run-instances)(-|$)/;
const CHANGES =
  /^(create|update|put|set|unset|add|start|stop|restart|reboot|resize|scale|enable|attach|modify|tag|untag|invoke|call|send|execute|run|import|export|upload|copy|register|associate|authorize|cancel|patch|ssh|connect)(-|$)/;
const SIGNS_IN =
  /^(login|logout|configure|init|activate(-service-account)?|get-credentials|update-kubeconfig|configure-docker)$/;
const REVEALS =
  /\b(get-secret-value|get-login-password|get-login|get-\w+(-\w+)?-token|get-token|print-\w+-token|export-credentials|assume-role\S*|create-access-key|generate-db-auth-token|decrypt|versions access|secret (show|download)|(keys|credential|appsettings) (list|show)|show-connection-string|list-keys|configure get \S*(key|token))(\s|$)/;

const VERBS = [READS, DESTROYS, DEPLOYS, CHANGES, SIGNS_IN];

/** Where the verb is. The first word names a service even if it looks like one, as in `gcloud run services list`. */
function verbIn(words: string[]): number {
  const find = (kinds: RegExp[]): number =>
    words.findIndex((word, index) => index > 0 && kinds.some((kind) => kind.test(word)));
  const places = [find([DESTROYS]), find(VERBS), words.length === 1 || SIGNS_IN.test(words[0] ?? '') ? 0 : -1];
  return places.find((index) => index >= 0) ?? -1;
}

function byVerb(call: Call, args: Arguments, words: string[]): Stream | undefined {
  const at = verbIn(words);
  const verb = words[at] ?? '';
  const path = words.slice(0, at < 0 ? 3 : at + 1);
  const name = showText([call.name, ...path].join(' '));

  if (REVEALS.test(words.join(' ')) || args.has('--with-decryption'))
    return reportReveal(call, `Prints a credential (${name}).`);
  if (words.length === 0 || args.has('--help') || words.at(-1) === 'help') return undefined;
  if (!path.every(isKnown)) reportWild(call);
  else if (DESTROYS.test(verb)) reportIrreversible(call, `Deletes or resets cloud resources (${name}).`);
  else if (DEPLOYS.test(verb)) reportIrreversible(call, `Deploys or publishes (${name}).`);
  else if (READS.test(verb)) return DOWNLOAD;
  else if (SIGNS_IN.test(verb) || /^(config|configure|account|components|extension)$/.test(words[0] ?? '')) {
    reportMachine(call, name, `Changes this machine's cloud account or settings (${name}).`);
  } else if (CHANGES.test(verb)) {
    reportService(call, name, `Changes cloud resources (${name}).`);
    runsElsewhere(call, call.args, 'in the cloud');
  } else call.unknown(`Scopegate does not know ${name}.`, path);
  return undefined;
}

const BUCKET = /^(s3|gs):\/\//;

/** A copy between this machine and a bucket. */
const TRANSFERS: Program = {
  flags: `-r -R --recursive -m -n --no-clobber --delete -d --delete-unmatched-destination-objects --dryrun --dry-run --quiet
    --only-show-errors --no-progress --size-only --exact-timestamps --no-sign-request`,
  options: { '--exclude --include -x --acl --content-type --cache-control --storage-class --sse --metadata': 'text' },
  does(call, args) {
    const target = args.operands.at(-1);
    const verb = args.subcommand.at(-1) ?? '';
    if (target === undefined || args.has('--dryrun --dry-run')) return undefined;
    const recursive = args.has('-r -R --recursive') || verb.endsWith('sync');
    const deletes = args.has('--delete -d --delete-unmatched-destination-objects');
    if (BUCKET.test(target) && deletes) reportIrreversible(call, `Deletes what is in ${target} but not in the source.`);
    for (const source of args.operands.slice(0, -1)) {
      const content = BUCKET.test(source) ? DOWNLOAD : readInput(call, source, { recursive, purpose: 'copy' });
      if (verb === 'mv' && BUCKET.test(source)) reportIrreversible(call, `Removes ${source} from its bucket.`);
      else if (verb === 'mv') call.remove(source, { recursive });
      if (BUCKET.test(target)) call.connect(target, 'send', [content]);
      else if (target !== '-') download(call, source, target, { recursive, deletes });
    }
    return DOWNLOAD;
  },
};

function download(
  call: Call,
  source: string,
  target: string,
  { recursive, deletes }: { recursive: boolean; deletes: boolean },
): void {
  const intoFolder = !recursive && isFolder(call, target);
  if (deletes) call.remove(target, { recursive });
  call.write(intoFolder ? childOf(target, nameOf(source)) : target, { recursive, content: DOWNLOAD });
}

const STORAGE: Programs = {
  'ls du stat cat hash version': LOOKS,
  'cp mv sync rsync': TRANSFERS,
  'rm rb': irreversible('Deletes {} from cloud storage.'),
};

const judgedByVerb: Program['does'] = (call, args) =>
  byVerb(call, args, [
    ...args.subcommand,
    ...args.operands.filter((_, index) => index < 2 || !args.doubtful.has(index)),
  ]);

export const PROVIDERS: Programs = {
  aws: {
    open: true,
    flags: '--debug --no-cli-pager --no-paginate --no-verify-ssl --no-sign-request --with-decryption',
    options: {
      '--profile --region --output --query --color': 'text',
      '--endpoint-url': (call, url) => call.connect(url, 'send'),
    },
    subcommands: { s3: { open: true, subcommands: STORAGE, does: judgedByVerb } },
    does(call, args) {
      const [service = '', operation = '', ...rest] = args.operands;
      for (const word of call.args) {
        const file = /(?:^|=)fileb?:\/\/(.*)/s.exec(word)?.[1];
        if (file !== undefined) call.read(file);
      }
      // These end with the file that the answer is saved to.
      const saved = /^(get-object(-torrent)?|get-export|get-sdk|get-job-output|invoke(-model)?)$/.test(operation)
        ? rest.at(-1)
        : undefined;
      if (saved !== undefined) call.write(saved, { content: DOWNLOAD });
      return byVerb(call, args, args.operands.slice(0, service === 'configure' ? 3 : 2));
    },
  },
  gcloud: {
    open: true,
    flags: '-q --quiet',
    options: {
      '--project --region --zone --format --filter --account --configuration --verbosity': 'text',
      '--out-file': 'write',
      '--flags-file': 'unknown',
    },
    subcommands: { storage: { open: true, subcommands: STORAGE, does: judgedByVerb } },
    does: judgedByVerb,
  },
  gsutil: { ...group(STORAGE, { '-h -o -u': 'text' }), flags: '-m -q' },
  'az doctl eksctl hcloud linode-cli oci argocd flux': {
    open: true,
    options: { '-n --name -g --resource-group -o --output --query --subscription': 'text' },
    does: judgedByVerb,
  },
};
