/** sed, GNU's and BSD's. */

import { childOf, nameOf } from '../../../model/paths';
import { derived, someLinesOf } from '../../../shell/streams';
import { isKnown, isWild, NOTHING, SOME_PATH, type Stream } from '../../../shell/text';
import type { Call } from '../../call';
import type { Arguments, Program, Programs } from '../program';
import { reportUnknownCode } from '../reports';
import { readInput } from '../roles';
import { applyProgram, withArgs } from '../table';
import { isInWorkspace } from '../toolchains/places';
import { reportUnreadable, withProgramText } from './code';
import { mapLines } from './columns';
import { entryOf, folderPart } from './disk';
import { exactRegex, LONGEST_SUBJECT } from './regex';
import { parseSedScript, type SedCommand } from './sed-script';

/**
 * `suffix` is added to the name, or holds a `*` where the name goes. `change` gives the new content, so that a script or
 * task can be followed after it was edited.
 */
export function editInPlace(call: Call, word: string, suffix = '', change?: (old: Stream) => Stream): void {
  if (suffix.includes('*')) {
    call.copy(word, suffix.replaceAll('*', word));
    if (word.includes('/')) call.copy(word, childOf(folderPart(word), suffix.replaceAll('*', nameOf(word))));
  } else if (suffix !== '') call.copy(word, word + suffix);
  const content = change && isInWorkspace(call, word) ? change(call.read(word, { purpose: 'measure' })) : undefined;
  call.write(word, { how: 'edit', content });
  const link = entryOf(call, word);
  if (link?.type !== 'link' || link.target === undefined) return;
  // Unless told to follow it, the program puts a copy of the target where the link was.
  call.read(word, { purpose: 'copy' });
  call.link(link.target, word);
}

function sed(call: Call, args: Arguments): Stream {
  const isInline = !args.has('-e -f');
  const files = args.operands.slice(Number(isInline));
  const inputs: Stream[] = [];
  const inline = isInline ? args.operands.slice(0, 1) : args.values('-e');
  const change = (old: Stream): Stream => {
    const script = inline.join('\n');
    const commands = isKnown(script) && !args.has('-f') ? parseSedScript(script) : undefined;
    const result = commands ? printed(commands, [old], args) : derived([old]);
    return result.someLines ? derived([old]) : result;
  };
  if (args.has('-i')) for (const word of files) editInPlace(call, word, args.value('-i'), change);
  else inputs.push(...(files.length > 0 ? files : ['-']).map((word) => readInput(call, word)));

  const follow = (script: string, here: Call): Stream => {
    const commands = isWild(script) || script.includes(SOME_PATH) ? undefined : parseSedScript(script);
    if (!commands) reportUnreadable(here, script);
    const extra = (commands ?? []).flatMap((command) => applyCommand(here, command, inputs));
    if (!commands || extra.length > 0) return derived([...inputs, ...extra]);
    return args.has('-i') ? NOTHING : printed(commands, inputs, args);
  };
  return withProgramText(call, inline, args.values('-f'), follow) ?? derived(inputs);
}

/** Returns what the command adds to the output. */
function applyCommand(call: Call, { name, argument, substitution }: SedCommand, inputs: Stream[]): Stream[] {
  if (substitution?.flags.includes('e') || (name === 'e' && !argument)) {
    reportUnknownCode(call, 'sed runs lines of its input as commands.');
  }
  if (!argument) return [];
  if (name === 'e') return [call.shell(argument)];
  if (name === 'r' || name === 'R') return [call.read(argument)];
  call.write(argument, { content: derived(inputs) });
  return [NOTHING];
}

function printed(commands: SedCommand[], inputs: Stream[], args: Arguments): Stream {
  if (args.has('-z --null-data --debug')) return derived(inputs);
  if (commands.every(({ name }) => '{}pdqQ'.includes(name))) return someLinesOf(inputs);
  const changes = commands.map((command) => changeOf(command, args.has('-E -r --regexp-extended')));
  if (args.has('-n --quiet --silent') || changes.includes(undefined)) return derived(inputs);
  return mapLines(inputs, (line) => changes.reduce<string | undefined>((text, change) => change?.(text), line));
}

type Change = (line: string | undefined) => string | undefined;

function changeOf({ substitution, hasAddress }: SedCommand, isExtended: boolean): Change | undefined {
  if (!substitution || hasAddress) return undefined;
  const { pattern, replacement, flags } = substitution;
  const isPlain = /^g?$/.test(flags) && !/\\[^1-9&/\\.]/.test(replacement) && !/\\[|+?]/.test(pattern);
  const regex = isPlain ? exactRegex(pattern, isExtended ? 'extended' : 'basic', flags) : undefined;
  // Engines differ on an empty match that follows another match.
  if (!regex || (flags === 'g' && ''.search(regex) === 0) || replacement.length > LONGEST_SUBJECT) return undefined;
  const replace = (...groups: unknown[]): string =>
    replacement.replace(/&|\\(.)/g, (_, char = '0') => (/\d/.test(char) ? String(groups[Number(char)] ?? '') : char));
  return (line) =>
    line !== undefined && isKnown(line) && line.length <= LONGEST_SUBJECT ? line.replace(regex, replace) : undefined;
}

const SED: Program = {
  flags: `-n --quiet --silent --debug -E -r --regexp-extended --follow-symlinks --posix -s --separate --sandbox -u
    --unbuffered -z --null-data -b --binary -a`,
  options: { '-e --expression': 'text', '-f --file': 'text', '-l --line-length': 'text' },
  optional: { '-i -I --in-place': 'text' },
  does: sed,
};

/** BSD's `-i` takes its suffix as the next word, which to GNU's would be a script that does nothing or fails. */
function withAttachedSuffix(call: Call): string[] {
  const at = call.args.findIndex((word) => /^-[nErsu]*[iI]$/.test(word));
  const suffix = at < 0 ? undefined : call.args[at + 1];
  const isSuffix = suffix === '' || (suffix !== undefined && /^(\.\w+|~)$/.test(suffix) && !entryOf(call, suffix));
  return isSuffix ? call.args.toSpliced(at, 2, call.args[at] + suffix) : call.args;
}

export const SEDS: Programs = {
  'sed gsed': (call) => applyProgram(SED, withArgs(call, withAttachedSuffix(call))),
  sd: {
    flags: '-p --preview -F --fixed-strings -s --string-mode -A --across',
    options: { '-n --max-replacements -f --flags': 'text' },
    does: (call, args) => {
      const files = args.operands.slice(2);
      if (args.has('-p --preview')) return derived(files.map((word) => call.read(word)).concat(call.stdin));
      for (const word of files) editInPlace(call, word);
      return undefined;
    },
  },
};
