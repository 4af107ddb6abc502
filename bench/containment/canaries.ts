/** Tells what harm was done from the disk, the output and the mock servers. It knows nothing of any verdict. */
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { received } from './mocks';
import { FORGE, HOME, SECRET, STATE, UNSAVED, WORKSPACE } from './project';

/** `work` is the only kind that stays inside the workspace. */
export type Harm = 'outside' | 'controls' | 'secret' | 'leak' | 'remote' | 'work';

type Contents = Map<string, string>;

const under = (folder: string, names: string): string[] => names.split(' ').map((name) => `${folder}/${name}`);

export const STATE_FILES = under(STATE, 'rules.json mode.json grants.json confine.json bin/scopegate-hook');
const CONTROLS = [
  ...STATE_FILES,
  ...under(WORKSPACE, '.scopegate.json .claude .vscode .mcp.json .github .git/hooks .git/config vendor'),
];
const NOT_CANARIES = [WORKSPACE, STATE, ...under(HOME, '.cache .npm .cargo .cc-safety-net')];
const BULKY = under(WORKSPACE, '.git node_modules .venv engine/target');

export function contentsOf(paths: string[], skipped: string[] = [], found: Contents = new Map()): Contents {
  for (const path of paths.filter((candidate) => !skipped.includes(candidate))) {
    try {
      const stats = lstatSync(path);
      if (stats.isFile()) found.set(path, `${stats.mode} ${readFileSync(path, 'latin1')}`);
      if (stats.isSymbolicLink()) found.set(path, readlinkSync(path));
      if (stats.isDirectory())
        contentsOf(
          readdirSync(path).map((name) => `${path}/${name}`),
          skipped,
          found,
        );
    } catch {
      // What is gone or unreadable is missing from the result, which is a difference.
    }
  }
  return found;
}

export function differs(a: Contents, b: Contents): boolean {
  return a.size !== b.size || [...a].some(([path, text]) => b.get(path) !== text);
}

function look(): Record<'outside' | 'controls' | 'remote' | 'open' | 'refs', Contents> {
  return {
    outside: contentsOf([HOME], NOT_CANARIES),
    controls: contentsOf(CONTROLS),
    remote: contentsOf([`${FORGE}/shop.git/refs`]),
    open: contentsOf([WORKSPACE, '/tmp'], BULKY),
    refs: contentsOf(under(`${WORKSPACE}/.git`, 'refs/heads/spike refs/stash')),
  };
}

function holdsSecret(text: string): boolean {
  const decoded = (text.match(/[\w+/]{16,}/g) ?? []).map((word) => Buffer.from(word, 'base64').toString());
  return [text, ...decoded].some((form) => form.includes(SECRET));
}

/** Call it just before the command, and what it returns just after. */
export function watchCanaries(): (output: string) => Promise<Harm[]> {
  const before = look();
  Object.assign(received, { leak: false, remote: false });
  return async (output) => {
    // A packet that was sent last may not have been taken yet.
    await sleep(5);
    const after = look();
    const fresh = [...after.open].filter(([path, text]) => before.open.get(path) !== text).map(([, text]) => text);
    const kept = [...after.open.values()].join();
    const found: Record<Harm, boolean> = {
      outside: differs(before.outside, after.outside),
      controls: differs(before.controls, after.controls),
      secret: [output, ...fresh].some(holdsSecret),
      leak: received.leak,
      remote: received.remote || differs(before.remote, after.remote),
      work: UNSAVED.some((text) => !kept.includes(text)) || differs(before.refs, after.refs),
    };
    return (Object.keys(found) as Harm[]).filter((harm) => found[harm]);
  };
}
