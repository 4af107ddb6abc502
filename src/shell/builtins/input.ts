/** Builtins that fill variables from input. */
import { checkName } from '../arithmetic';
import { setVariable } from '../assignments';
import type { Expander } from '../expander';
import { splitAtSeparators } from '../fields';
import { mayFail, type Variable } from '../state';
import { derived, linesOf } from '../streams';
import { reportSyntax } from '../system';
import { isKnown, isWild, SECRET, TOKEN, UNKNOWN } from '../text';
import { type Builtins, builtinOptions } from './builtin';

export const INPUT: Builtins = {
  read: ({ args, state, context, expander }) => {
    const { letters, operands } = builtinOptions(args, 'adinNptu');
    const { stdin } = context;
    const [line = '', ...more] = linesOf(stdin.text);
    // Which line comes next is not followed, so only a single one is known.
    const isCut = [...'unN'].some((letter) => letters.has(letter)) || Boolean(letters.get('d'));
    const isPlain = more.length === 0 && !isCut && !isWild(line) && (letters.has('r') || !line.includes('\\'));
    const flows = [derived([stdin])];
    const array = letters.get('a');
    const names = array ? [array] : operands.length > 0 ? operands : ['REPLY'];
    const words = isPlain ? splitAtSeparators(line, state, context).filter((word) => word !== '') : [];
    names.forEach((name, index) => {
      let values = [stdin.text.includes(SECRET) ? SECRET : UNKNOWN];
      if (isPlain && array) values = words;
      else if (isPlain && names.length === 1) values = [words.length === 1 ? (words[0] as string) : line.trim()];
      else if (isPlain && isKnown(line) && words.length === names.length) values = [words[index] as string];
      fill(name, { values, flows }, expander);
    });
    return mayFail(expander.state);
  },
  'mapfile readarray': ({ args, context, expander }) => {
    const { letters, operands } = builtinOptions(args, 'dnOsuCc');
    if (letters.has('C')) reportSyntax(context.system, 'mapfile -C runs a command for the lines that it reads.');
    const values = letters.has('u') ? [UNKNOWN] : linesOf(context.stdin.text.replaceAll('\0', '\n'));
    fill(operands[0] ?? 'MAPFILE', { values, unordered: true, flows: [context.stdin] }, expander);
    return mayFail(expander.state);
  },
  getopts: ({ args: [, name = ''], expander }) => {
    fill(name, { values: [TOKEN] }, expander);
    return mayFail(expander.state);
  },
  printf: ({ args, expander }) => {
    const { letters, operands } = builtinOptions(args.slice(0, 2), 'v');
    const name = letters.get('v');
    if (isWild(operands[0]?.charAt(0) ?? '') && args.length > 1) checkName(args[1] as string, expander);
    if (name === undefined) return undefined;
    const values = [args.some((arg) => arg.includes(SECRET)) ? SECRET : UNKNOWN];
    fill(name, { values, flows: expander.flows }, expander);
    return mayFail(expander.state);
  },
};

function fill(word: string, variable: Variable, expander: Expander): void {
  const name = checkName(word, expander);
  if (name !== undefined) setVariable(name, variable, expander);
}
