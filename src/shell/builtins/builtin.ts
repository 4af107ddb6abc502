import type { Context } from '../context';
import type { Expander } from '../expander';
import type { Outcome, State } from '../state';

export interface BuiltinCall {
  name: string;
  args: string[];
  state: State;
  context: Context;
  /** Starts from `state`, and knows what flowed into the arguments. */
  expander: Expander;
  /** Runs words as a builtin or a program, never as a function. */
  run(argv: string[]): Outcome;
}

/** Undefined leaves the command to the program of the same name. */
export type Builtin = (call: BuiltinCall) => Outcome | undefined;

/** A key may hold several names. */
export type Builtins = Record<string, Builtin>;

export interface BuiltinOptions {
  /** Each letter given, with its value if it takes one. */
  letters: Map<string, string>;
  operands: string[];
}

/** `withValue` holds the letters that take one. */
export function builtinOptions(args: string[], withValue = ''): BuiltinOptions {
  const letters = new Map<string, string>();
  let at = 0;
  for (; /^-./.test(args[at] ?? ''); at++) {
    const word = args[at] as string;
    if (word === '--') return { letters, operands: args.slice(at + 1) };
    for (let place = 1; place < word.length; place++) {
      const letter = word[place] as string;
      const takesValue = withValue.includes(letter);
      letters.set(letter, takesValue ? word.slice(place + 1) || (args[++at] ?? '') : '');
      if (takesValue) break;
    }
  }
  return { letters, operands: args.slice(at) };
}
