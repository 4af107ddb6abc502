/** Which files a session's agent made. Each is stamped, so that anyone else's later change takes it off the list. */
import { appendFileSync, lstatSync, readdirSync, type Stats } from 'node:fs';
import { OWNER_FILE } from '../host/state-file';
import { LIMITS } from '../model/limits';
import { childOf } from '../model/paths';
import { blocksForward, linesOf } from './lines';

export class Authorship {
  private readonly stamps = new Map<string, string>();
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

  /** Of this entry alone, as of the last `refresh`. */
  isOwn(path: string, stats: Stats): boolean {
    return this.stamps.get(path) === stampOf(stats);
  }

  refresh(): void {
    for (const { bytes, end } of blocksForward(this.file, this.read)) {
      for (const line of linesOf(bytes)) {
        const [, stamp, path] = /^1 (\S+) (\S+) \.$/.exec(line) ?? [];
        if (stamp && path) this.stamps.set(Buffer.from(path, 'base64').toString(), stamp);
      }
      this.read = end;
    }
  }

  add(made: { path: string; stats: Stats }[]): void {
    const lines = made.map(({ path, stats }) => `1 ${stampOf(stats)} ${Buffer.from(path).toString('base64')} .\n`);
    if (lines.length > 0) appendFileSync(this.file, `\n${lines.join('')}`, { mode: OWNER_FILE });
  }
}

function stampOf(stats: Stats): string {
  return stats.isDirectory() ? `${stats.ino}` : `${stats.ino}:${stats.size}:${stats.mtimeMs}`;
}
