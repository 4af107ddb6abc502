/** `export`, `local`, `unset` and their kin. */
import type { Assignment } from 'unbash';
import { checkName } from '../arithmetic';
import { applyAssignment, setVariable } from '../assignments';
import type { Expander } from '../expander';
import { type Outcome, print, succeeds, type Variable, withVariable } from '../state';
import { reportSyntax } from '../system';
import { ANY_TEXT, SECRET, UNKNOWN } from '../text';
import { lookUp } from '../variables';
import { type Builtins, builtinOptions } from './builtin';

export const DECLARERS = new Set(['declare', 'typeset', 'local', 'export', 'readonly']);

export const VARIABLES: Builtins = {
  [[...DECLARERS].join(' ')]: ({ name, args, expander }) => declare(name, args, expander),
  'unset unfunction': ({ name: builtin, args, expander, context }) => {
    const { letters, operands } = builtinOptions(args);
    const functions = new Map(expander.state.functions);
    for (const word of operands) {
      if (letters.has('f') || builtin === 'unfunction') {
        context.system.assigned(`${word}()`, undefined, expander.state.cwd);
        functions.delete(word);
        continue;
      }
      const name = checkName(word, expander);
      if (name === undefined) continue;
      if (!expander.state.variables.has(name)) functions.delete(name);
      expander.set(name, { values: name === word ? [] : [UNKNOWN], exported: false });
    }
    return succeeds({ ...expander.state, functions });
  },
};

export function declare(builtin: string, operands: (string | Assignment)[], expander: Expander): Outcome {
  const { system, locals } = expander.context;
  const isOption = (operand: string | Assignment): operand is string =>
    typeof operand === 'string' && /^[-+]/.test(operand);
  const letters = operands.filter(isOption).join('');
  const names = operands.filter((operand) => !isOption(operand));
  if (/[fF]/.test(letters)) return succeeds(print(expander.state, ANY_TEXT));
  if (letters.includes('p') || names.length === 0) return show(builtin, names, expander);
  if (builtin !== 'export' && /[nluc]/.test(letters)) {
    reportSyntax(system, 'Declares a variable that changes or redirects what is assigned to it.');
  }

  const attributes: Partial<Variable> = {};
  if (builtin === 'export' || letters.includes('x')) attributes.exported = true;
  if (letters.includes('i')) attributes.integer = true;
  if (letters.includes('A')) attributes.unordered = true;
  const isLocal = builtin !== 'export' && builtin !== 'readonly' && !letters.includes('g');
  for (const operand of names) {
    const name = typeof operand === 'string' ? declareWord(operand, attributes, isLocal, expander) : operand.name;
    if (typeof operand !== 'string') {
      // With -a, even a quoted `(…)` is read again as an array, substitutions and all.
      if (/[aA]/.test(letters) && operand.value.type === 'Word') reportSyntax(system, 'Evaluates text as an array.');
      applyAssignment(operand, expander, attributes);
    }
    if (name !== undefined && isLocal) locals?.add(name);
  }
  return succeeds(expander.state);
}

/** An operand that only after expansion is `name` or `name=value`. */
function declareWord(
  word: string,
  attributes: Partial<Variable>,
  isLocal: boolean,
  expander: Expander,
): string | undefined {
  const equals = word.indexOf('=');
  const name = checkName(equals < 0 ? word : word.slice(0, equals), expander);
  if (name === undefined) return undefined;
  const { state, context, flows } = expander;
  if (equals < 0) {
    const current = isLocal && context.locals ? { values: [] } : state.variables.get(name);
    if (current || attributes.integer)
      expander.state = withVariable(state, name, { values: [], ...current, ...attributes });
    return name;
  }
  const value = word.slice(equals + 1);
  if (value.startsWith('(')) reportSyntax(context.system, 'Evaluates text as an array.');
  setVariable(name, { values: [value], flows, ...attributes }, expander);
  return name;
}

function show(builtin: string, names: (string | Assignment)[], { state, context }: Expander): Outcome {
  const isSecret = (name: string | Assignment): boolean =>
    typeof name !== 'string' || lookUp(name, state, context).values.join('').includes(SECRET);
  if (builtin !== 'local' && (names.length === 0 || names.some(isSecret))) {
    context.system.report({ kind: 'reveal', what: 'Prints variables that may hold credentials.' });
  }
  return succeeds(print(state, ANY_TEXT));
}
