import { expect, test } from 'vitest';
import type { Call } from '../../src/effects/call';
import { FAMILIES } from '../../src/effects/programs';
import { parseArguments } from '../../src/effects/programs/options';
import type { Program } from '../../src/effects/programs/program';
import { byName } from '../../src/effects/programs/spellings';
import { applyProgram } from '../../src/effects/programs/table';
import { NOTHING, UNKNOWN } from '../../src/shell/text';

/** What the table runner tells the call, in short. */
function reported(program: Program, line: string): string {
  const seen: string[] = [];
  const call = {
    name: 'tool',
    args: line.replaceAll('?', UNKNOWN).split(' '),
    stdin: NOTHING,
    read: (word: string) => seen.push(`read ${word}`) && NOTHING,
    write: (word: string) => seen.push(`write ${word}`),
    remove: (word: string) => seen.push(`delete ${word}`),
    unknown: (_: string, words: string[]) => seen.push(`unknown ${words.join(' ')}`),
    report: ({ cause }: { cause: string }) => seen.push(cause),
  };
  applyProgram(program, call as unknown as Call);
  return seen.join(', ');
}

const options = { '-o --output': 'write', '-k --key': 'text' } as const;
const closed: Program = { flags: '-v --verbose --verify -NUM', options, optional: { '-i': 'write' }, operands: 'read' };
const open: Program = { open: true, options, operands: ['text', 'read', 'write'] };
const words: Program = { style: 'words', flags: '-v', options: { '-out': 'write', '-e': 'text' }, operands: 'read' };
const nested: Program = {
  open: true,
  flags: '-q',
  options,
  subcommands: { 'ls list': {}, rm: { operands: 'delete' } },
};

test.each([
  [closed, '-vo x a', 'write x, read a'],
  [closed, 'a -vox', 'write x, read a'],
  [closed, '--out x --output=y', 'write x, write y'],
  [closed, '-k -o a', 'read a'],
  [closed, '-- -o a', 'read -o, read a'],
  [closed, '-i a -ib', 'write b, read a'],
  [closed, '-20 --no-verbose a', 'read a'],
  [closed, '--ver a', 'unknown --ver, read a'],
  [closed, '-vz --new=1', 'unknown -z, unknown --new'],
  [closed, '--help', ''],
  [closed, '-h', 'unknown -h'],
  [closed, '-k ? --key=? a', 'read a'],
  [closed, '-? a', 'value, read a'],
  [open, '--new=1 a b', 'read b'],
  [open, '--outp=x', 'write x'],
  [{ open: true, options, operands: 'read' }, '--ke x', 'read x'],
  [open, '--new a b c', 'read b, read c, write c'],
  [open, '--new -k -o x', 'unknown --new'],
  [open, '?', 'value'],
  [{ open: true }, '?', ''],
  [words, '--out x -out=y a', 'write x, write y, read a'],
  [words, '-exec -ou', 'unknown -exec, unknown -ou'],
  [nested, '-q rm a -o x', 'write x, delete a'],
  [nested, '--new list', ''],
  [nested, '--new list rm a', 'unknown --new, delete a'],
  [nested, 'list --new', 'unknown list --new'],
  [nested, 'purge --help', 'unknown --help'],
  [nested, 'rm --help', ''],
  [nested, '?', 'value'],
])('command line %#', (program, line, expected) => {
  expect(reported(program, line)).toBe(expected);
});

test.each([
  ['--verify', true],
  ['--verify --no-verify', false],
  ['--no-verify --verify', true],
  ['--verify=false', false],
])('%s sets the flag: %s', (line, expected) => {
  expect(parseArguments(line.split(' '), closed).has('--verify')).toBe(expected);
});

test('no program is in two families', () => {
  const names = FAMILIES.flatMap((family) => [...byName(family).keys()]);
  expect(names.filter((name, at) => names.indexOf(name) !== at)).toEqual([]);
});

test('at least 300 programs are known, not counting other names for one', () => {
  expect(FAMILIES.flatMap((family) => Object.keys(family)).length).toBeGreaterThanOrEqual(300);
});
