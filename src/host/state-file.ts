/** Files in the state folder. Each is owner-only, and is replaced in one step, so no reader sees half of one. */
import { createHash, randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { codeOf, unlessMissing } from './errors';

export const OWNER_FOLDER = 0o700;
export const OWNER_FILE = 0o600;

const VERSION = 1;

export function sha256(data: string | Uint8Array): string {
  return createHash('sha256').update(data).digest('hex');
}

/** A file name for what cannot safely be one, such as the id that an agent chose for its session. */
export function keyOf(name: string): string {
  return sha256(name).slice(0, 24);
}

/** Level by level, because Node's recursive `mkdir` reports a read-only disk as a missing folder. */
export function makeOwnFolder(folder: string): void {
  if (existsSync(folder)) return;
  if (dirname(folder) !== folder) makeOwnFolder(dirname(folder));
  try {
    mkdirSync(folder, OWNER_FOLDER);
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
  }
}

export function replaceFile(file: string, content: string | Uint8Array, mode = OWNER_FILE): void {
  const draft = join(dirname(file), `.${randomUUID()}`);
  makeOwnFolder(dirname(file));
  try {
    writeFileSync(draft, content, { mode });
    renameSync(draft, file);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

/** Undefined if there is no such file. One that cannot be understood throws, since it may have held a restriction. */
export function readState<T>(file: string): T | undefined {
  // Most settings have no file, and an exception costs more than a look.
  const text = unlessMissing(() => statSync(file, { throwIfNoEntry: false }) && readFileSync(file, 'utf8'));
  if (text === undefined) return undefined;
  try {
    const { v, state } = JSON.parse(text);
    if (v === VERSION && typeof state === 'object' && state) return state;
  } catch {
    // Reported below.
  }
  throw new Error(`${file} is damaged, or from a newer Scopegate. The user can delete it.`);
}

export function writeState(file: string, state: object): void {
  replaceFile(file, `${JSON.stringify({ v: VERSION, state }, null, 2)}\n`);
}

/** The paths of a folder's finished files. */
export function filesIn(folder: string): string[] {
  const names = unlessMissing(() => readdirSync(folder)) ?? [];
  return names.filter((name) => !name.startsWith('.')).map((name) => join(folder, name));
}
