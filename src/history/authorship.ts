/** Which files a session's agent made. Each is stamped, so that anyone else's later change takes it off the list. */
import { appendFileSync, lstatSync, readdirSync, type Stats } from 'node:fs';
import { OWNER_FILE } from '../host/state-file';
import { LIMITS } from '../model/limits';
import { childOf } from '../model/paths';
import { blocksForward, linesOf } from './lines';
import type { Found } from './targets';

export class Authorship {
  private readonly stamps = new Map<string, string>();
  private readonly builds = new Map<string, string>();
  private read = 0;

  constructor(private readonly file: string) {}

  /** For a folder, that must hold for everything in it. */
  madeByAgent(path: string): boolean {
    try {
      this.refresh();
      const queue = [path];
      for (const current of queue) {
        if (!this.stamps.has(current) || queue.length > LIMITS.walkedFiles) return false;
        const stats = lstatSync(current);
        if (!this.isOwn(current, stats)) return false;
        if (stats.isDirectory()) for (const name of readdirSync(current)) queue.push(childOf(current, name));
      }
      return true;
    } catch {
      return false;
    }
  }

  /** A compiler or builder of the agent's wrote it, and nobody has changed it since. */
  builtByAgent(path: string): boolean {
    try {
      this.refresh();
      return this.builds.has(path) && this.builds.get(path) === stampOf(lstatSync(path));
    } catch {
      return false;
    }
  }

  /** Of this entry alone, as of the last `refresh`. */
  isOwn(path: string, stats: Stats): boolean {
    return this.stamps.get(path) === stampOf(stats);
  }

  refresh(): void {
    for (const { bytes, end } of blocksForward(this.file, this.read)) {
      for (const line of linesOf(bytes)) {
        const [, stamp, path, built] = /^1 (\S+) (\S+) (built )?\.$/.exec(line) ?? [];
        if (stamp && path) (built ? this.builds : this.stamps).set(Buffer.from(path, 'base64').toString(), stamp);
      }
      this.read = end;
    }
  }

  add(made: Found[], built: Found[] = []): void {
    const line = ({ path, stats }: Found, mark: string): string =>
      `1 ${stampOf(stats)} ${Buffer.from(path).toString('base64')} ${mark}.\n`;
    const lines = [...made.map((file) => line(file, '')), ...built.map((file) => line(file, 'built '))];
    if (lines.length > 0) appendFileSync(this.file, `\n${lines.join('')}`, { mode: OWNER_FILE });
  }
}

function stampOf(stats: Stats): string {
  return stats.isDirectory() ? `${stats.ino}` : `${stats.ino}:${stats.size}:${stats.mtimeMs}`;
}
