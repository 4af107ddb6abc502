/** The user's standing decisions: the mode, locked files, and what is always allowed. All windows share them. */
import { join } from 'node:path';
import { attempt } from '../host/errors';
import { readState, writeState } from '../host/state-file';
import type { Mode } from '../model/question';
import type { Grant } from '../model/verdict';

export interface LastingGrant extends Grant {
  grantedAt: number;
  /** With none, it holds everywhere. */
  repository?: string;
}

export const SETTINGS_FILES = {
  mode: 'mode.json',
  locks: 'locks.json',
  grants: 'grants.json',
  confine: 'confine.json',
  prompts: 'prompts.json',
} as const;

const ENFORCE: Mode = { kind: 'enforce' };

export class Settings {
  constructor(private readonly stateFolder: string) {}

  /** A file that cannot be read means `enforce`. */
  mode(): Mode {
    try {
      const mode = readState<Mode>(this.fileOf('mode'));
      if (mode?.kind === 'pause') return mode.until > Date.now() ? mode : ENFORCE;
      return mode?.kind === 'watch' || mode?.kind === 'halt' ? mode : ENFORCE;
    } catch {
      return ENFORCE;
    }
  }

  setMode(mode: Mode): void {
    writeState(this.fileOf('mode'), mode);
  }

  isConfining(): boolean {
    return readState<{ automatic: boolean }>(this.fileOf('confine'))?.automatic === true;
  }

  setConfining(automatic: boolean): void {
    if (attempt(() => this.isConfining()) !== automatic) writeState(this.fileOf('confine'), { automatic });
  }

  isSkippingPrompts(): boolean {
    return readState<{ skip: boolean }>(this.fileOf('prompts'))?.skip === true;
  }

  setSkippingPrompts(skip: boolean): void {
    if (attempt(() => this.isSkippingPrompts()) !== skip) writeState(this.fileOf('prompts'), { skip });
  }

  locks(): string[] {
    return readState<string[]>(this.fileOf('locks')) ?? [];
  }

  setLocked(path: string, locked: boolean): void {
    const others = this.locks().filter((other) => other !== path);
    writeState(this.fileOf('locks'), locked ? [...others, path] : others);
  }

  grants(): LastingGrant[] {
    return readState<LastingGrant[]>(this.fileOf('grants')) ?? [];
  }

  setGrants(grants: LastingGrant[]): void {
    writeState(this.fileOf('grants'), grants);
  }

  private fileOf(setting: keyof typeof SETTINGS_FILES): string {
    return join(this.stateFolder, SETTINGS_FILES[setting]);
  }
}
