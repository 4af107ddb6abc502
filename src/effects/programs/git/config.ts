/** `git config` */

import { childOf } from '../../../model/paths';
import { isKnown, type Stream, showText } from '../../../shell/text';
import type { Arguments } from '../program';
import { reportMachine, reportReveal } from '../reports';
import type { Git, GitCommand } from './git';
import { findRemote, repositoryName, revealsRemotes } from './remotes';
import { isHarmless, normalKey } from './settings';

const READING = '--get --get-all --get-regexp --get-urlmatch --get-color --get-colorbool -l --list';
const REMOVING = '--unset --unset-all --remove-section --rename-section -e --edit';
const VERBS = /^(get|list|set|unset|edit|rename-section|remove-section)$/;
const CREDENTIAL_KEY = /(token|password|secret|extraheader|smtppass)$/i;

export const CONFIG: GitCommand = {
  flags: `${READING} ${REMOVING} --add --append --replace-all --global --system --local --worktree --show-origin --show-scope
    --name-only --bool --int --bool-or-int --path --expiry-date -z --null --includes --fixed-value --all --regexp --show-names`,
  options: { '-f --file': 'text', '-t --type --default --blob --comment --value --url': 'text' },
  does(git, args) {
    const verb = VERBS.test(args.operands[0] ?? '') ? args.operands[0] : undefined;
    const [name = '', value] = args.operands.slice(verb ? 1 : 0);
    const reads = verb
      ? verb === 'get' || verb === 'list'
      : args.has(READING) || (value === undefined && !args.has(REMOVING));
    return reads ? read(git, args, normalKey(name)) : write(git, args, normalKey(name), value);
  },
};

function read(git: Git, args: Arguments, key: string): Stream | undefined {
  const file = args.value('-f');
  if (file !== undefined) git.call.read(file);
  if (args.has('--name-only')) return undefined;
  if (CREDENTIAL_KEY.test(key)) reportReveal(git.call, `Prints the git setting ${showText(key)}.`);
  const isBroad = key === '' || args.has('--get-regexp --regexp');
  if (!args.has('--global --system -f') && (isBroad || key.endsWith('url'))) revealsRemotes(git);
  const isPlain = !isBroad && isKnown(key) && args.given.every(({ name }) => name === '--get');
  const value = isPlain && /^(remote\..+\.url|user\.(name|email)|branch\..+)$/.test(key) ? git.setting(key) : undefined;
  return value === undefined ? undefined : { text: `${value}\n` };
}

function write(git: Git, args: Arguments, key: string, value: string | undefined): undefined {
  const { call } = git;
  const file = args.value('-f');
  const level = args.has('--system') ? '--system' : args.has('--global') ? '--global' : undefined;
  const harmless = isKnown(key) && isHarmless(key, value);
  if (file !== undefined) call.write(file, { how: 'edit' });
  else if (level) {
    const what = `Changes ${showText(key) || 'the git settings'} for every repository on this machine.`;
    reportMachine(call, `git config ${level}`, what);
    if (!harmless)
      call.write(level === '--system' ? '/etc/gitconfig' : childOf(call.scope.home, '.gitconfig'), { how: 'edit' });
  } else if (harmless || keepsRemoteInPlace(git, key, value)) git.changes();
  else git.changesConfig();
}

function keepsRemoteInPlace(git: Git, key: string, url: string | undefined): boolean {
  const remote = findRemote(git, /^remote\.(.+)\.(push)?url$/.exec(key)?.[1] ?? '');
  return remote !== undefined && (url === undefined || repositoryName(url) === repositoryName(remote.fetchUrl));
}
