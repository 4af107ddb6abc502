/** The many ways to spell a path on Windows. */
import { rootOf } from '../model/paths';
import type { Scope } from '../model/scope';
import { UNKNOWN } from '../shell/text';

/** `C:name` starts at a working folder that each drive keeps for itself. */
const FROM_DRIVES_FOLDER = /(^|\/)[a-z]:(?!\/)/i;
const DEVICE = /^\/\/[?.]\//;

/** A path that a Windows program was given. Off Windows, that program was started from WSL. */
export function fromWindows(word: string, { platform }: Scope): string {
  const path = withoutPrefix(word.replaceAll('\\', '/'));
  if (FROM_DRIVES_FOLDER.test(path)) return UNKNOWN;
  if (platform !== 'win32') return path.replace(/^([a-z]):\//i, (_, drive) => `/mnt/${drive.toLowerCase()}/`);
  // Only Git Bash takes `/c/` for a drive, and `/tmp` for the temp folder.
  return /^\/(?!\/)/.test(path) ? `/.${path}` : path;
}

/** A path on Windows as the model spells it. */
export function onWindows(word: string, cwd: string, { temp }: Scope): string {
  const slashed = word.startsWith('\\') ? word.replace(/^\\(?!\\)/, '/./') : word;
  const path = withoutPrefix(slashed.replaceAll('\\', '/'))
    .replace(/^(?:\/(?:mnt\/|cygdrive\/)?([a-z])(?:\/|$)|([a-z]):\/)/i, (_, a, b) => `${(a ?? b).toUpperCase()}:/`)
    .replace(/^\/tmp(?=\/|$)/, () => temp[0] ?? UNKNOWN)
    .replace(/^\/\.\//, () => rootOf(cwd, 'win32'));
  if (FROM_DRIVES_FOLDER.test(path) || DEVICE.test(path)) return UNKNOWN;
  if (/^nul$/i.test(path)) return '/dev/null';
  // Windows drops a stream's name, and the dots and spaces that end a file's.
  return path.replace(/(?<!^[A-Z]):[^/]*$/, '').replace(/(?<=[^/. ])[. ]+(?=\/|$)/g, '');
}

/** `\\?\C:\x`, `\\?\UNC\server\share`, and this machine's own `\\localhost\c$`. */
function withoutPrefix(path: string): string {
  return path
    .replace(/^\/\/[?.]\/UNC\//i, '//')
    .replace(/^\/\/[?.]\/(?=[a-z]:\/)/i, '')
    .replace(/^\/\/(?:localhost|127\.0\.0\.1)\/([a-z])\$(?:\/|$)/i, '$1:/');
}
