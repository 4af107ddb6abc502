/** A throwaway home for each project of a workload, with a checkout of it if there is one. */
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';

export interface Place {
  home: string;
  workspace: string;
  env: Record<string, string>;
}

/** `source` is OWNER/NAME. `checkouts` holds repositories as OWNER+NAME or OWNER+NAME/repo. */
export function placeFor(source: string, scratch: string, checkouts?: string): Place {
  const name = source.replace('/', '+');
  const home = join(scratch, name);
  const workspace = join(home, 'code', basename(source));
  const env = { HOME: home, PATH: process.env.PATH ?? '', LANG: 'C.UTF-8' };
  if (existsSync(workspace)) return { home, workspace, env };

  mkdirSync(workspace, { recursive: true });
  const git = (...args: string[]): unknown => execFileSync('git', args, { cwd: workspace, env, stdio: 'ignore' });
  if (checkouts) {
    const repository = [resolve(checkouts, name, 'repo'), resolve(checkouts, name)].find(existsSync);
    if (!repository) throw new Error(`${checkouts} holds no ${name}.`);
    git('clone', '--shared', '--no-checkout', repository, '.');
    // A copy may lack its largest files.
    spawnSync('git', ['checkout', '-f', 'HEAD'], { cwd: workspace, env });
  } else {
    git('init', '-b', 'main');
  }
  git('config', 'remote.origin.url', `https://github.com/${source}.git`);
  git('checkout', '-b', 'replayed-work');
  return { home, workspace, env };
}
