/** The options that every sandbox starts from. */

const NAMESPACES = ['user', 'pid', 'net', 'ipc', 'cgroup-try'].map((name) => `--unshare-${name}`);
export const ISOLATION = [...NAMESPACES, '--cap-drop', 'ALL', '--die-with-parent', '--as-pid-1'];
export const BASE_MOUNTS = ['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc'];
