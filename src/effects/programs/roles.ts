/** Reports what a program does with one word. */
import type { Stream } from '../../shell/text';
import type { Call, ReadOptions, WriteOptions } from '../call';
import type { Role } from './program';

const READS: Partial<Record<Role & string, ReadOptions>> = {
  read: {},
  'read-tree': { recursive: true },
  measure: { purpose: 'measure' },
  settings: { purpose: 'load' },
};

const WRITES: Partial<Record<Role & string, WriteOptions>> = {
  write: {},
  'write-tree': { how: 'edit', recursive: true },
  append: { how: 'append' },
  edit: { how: 'edit' },
  'edit-tree': { how: 'edit', recursive: true },
};

/** Reads a file, or for `-` the standard input. */
export function readInput(call: Call, word: string, options?: ReadOptions): Stream {
  return word === '-' ? call.stdin : call.read(word, options);
}

/** Returns what was read, if that may come out again. `grant` names the word's place, should the role be `unknown`. */
export function applyRole(call: Call, role: Role, word: string, grant: string[] = []): Stream | undefined {
  if (typeof role === 'function') {
    role(call, word);
    return undefined;
  }
  const read = READS[role];
  if (read) {
    const content = readInput(call, word, read);
    return read.purpose ? undefined : content;
  }
  if (WRITES[role] && word !== '-') call.write(word, WRITES[role]);
  else if (role === 'delete') call.remove(word, { recursive: true });
  else if (role === 'load') call.load(word);
  else if (role === 'run') call.shell(word);
  else if (role === 'fetch') call.connect(word, 'fetch');
  else if (role === 'unknown') call.unknown(`Scopegate cannot follow ${[call.name, ...grant].join(' ')}.`, grant);
  return undefined;
}
