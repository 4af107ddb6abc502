import { spawnSync } from 'node:child_process';

/**
 * A command line to put before another, which then has a loopback-only network and leaves no process behind.
 * Empty where the system has no namespaces.
 */
export function isolation() {
  const asRoot = process.getuid?.() === 0 ? [] : ['--map-root-user'];
  const loopback = ['sh', '-c', 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && "$@"; exit $?', 'sh'];
  const choices = [['--net', '--pid', '--fork', '--kill-child', '--mount-proc'], ['--net']];
  const works = ([program, ...args]) => spawnSync(program, [...args, 'true']).status === 0;
  return choices.map((kinds) => ['unshare', ...asRoot, ...kinds, ...loopback]).find(works) ?? [];
}
