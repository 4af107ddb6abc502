/**
 * On Linux the editor never hears of files in a folder that was made together with its parent, as by `mkdir -p`
 * (parcel-bundler/watcher#97). So new folders are watched here as well.
 */
import { type FSWatcher, watch } from 'node:fs';
import { lstat, readdir } from 'node:fs/promises';
import { basename } from 'node:path';
import { isNamedLikeOutput } from '../../model/outputs';
import { childOf } from '../../model/paths';

const MOST_FOLDERS = 500;
/** As late as the editor's own word, so that a person's save is known to be theirs first. */
const DELAY_MS = 500;

export class NewFolders {
  private readonly watched = new Map<string, FSWatcher>();
  private isClosed = false;

  constructor(private readonly notice: (path: string) => void) {}

  /** Watches those of `paths` that are folders, and the folders below them. */
  async follow(paths: string[]): Promise<void> {
    if (process.platform !== 'linux') return;
    const waiting = paths.slice(0, MOST_FOLDERS);
    for (const path of waiting) {
      if (this.watched.has(path) || basename(path) === '.git' || isNamedLikeOutput(basename(path))) continue;
      // What has gone or cannot be read is left to the editor.
      for (const folder of await this.start(path).catch(() => [])) waiting.push(folder);
    }
  }

  close(): void {
    this.isClosed = true;
    for (const folder of this.watched.keys()) this.stop(folder);
  }

  /** Returns the folders in it. */
  private async start(folder: string): Promise<string[]> {
    const isFolder = (await lstat(folder)).isDirectory();
    if (!isFolder || this.isClosed || this.watched.has(folder) || this.watched.size >= MOST_FOLDERS) return [];
    const watcher = watch(folder, { persistent: false }, (_, name) => this.heard(folder, name ?? ''));
    this.watched.set(
      folder,
      watcher.on('error', () => this.stop(folder)),
    );
    const entries = await readdir(folder, { withFileTypes: true });
    return entries.filter((entry) => entry.isDirectory()).map(({ name }) => childOf(folder, name));
  }

  private heard(folder: string, name: string): void {
    // A folder tells of its own end under its own name. If it is still there, the notice has it followed again.
    const mayHaveGone = name === basename(folder);
    if (mayHaveGone) this.stop(folder);
    setTimeout(() => this.notice(mayHaveGone ? folder : childOf(folder, name)), DELAY_MS).unref();
  }

  private stop(folder: string): void {
    this.watched.get(folder)?.close();
    this.watched.delete(folder);
  }
}
