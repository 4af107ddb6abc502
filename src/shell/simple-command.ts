/** One command with its assignments and redirections: a function, a builtin or a program. */
import type { Assignment, Command } from 'unbash';
import { applyAssignment } from './assignments';
import { findBuiltin } from './builtins';
import { DECLARERS, declare } from './builtins/variables';
import type { Context } from './context';
import { Expander } from './expander';
import { callFunction } from './functions';
import { openRedirects, redirected } from './redirects';
import { environmentOf, mapOutcome, mayFail, type Outcome, print, type State, succeeds, withVariable } from './state';
import { type Stream, UNKNOWN } from './text';

export function runCommand(node: Command, state: State, context: Context): Outcome {
  const expander = new Expander(state, context);
  const assignments = node.prefix.filter((item): item is Assignment => item.type === 'Assignment');
  const argv = node.name ? expander.fields(node.name) : [];
  const declares = argv.length === 1 && DECLARERS.has(argv[0] as string);
  const operands = node.args.flatMap((arg): (string | Assignment)[] => {
    if (arg.type === 'Word') return expander.fields(arg);
    return declares ? [arg] : [assignmentAsWord(arg, expander)];
  });
  const descriptors = openRedirects(node.redirects, expander);
  const before = expander.state;
  for (const assignment of assignments)
    applyAssignment(assignment, expander, argv.length > 0 ? { exported: true } : {});
  const words = [...argv, ...operands.filter((operand) => typeof operand === 'string')];

  const outcome = redirected(descriptors, expander.state, context, (start, inner) => {
    if (declares) return declare(argv[0] as string, operands, new Expander(start, inner));
    if (words.length > 0) return dispatch(words, start, inner, expander.flows);
    // `$(<file)`, and zsh's `<file`, print it.
    const end = inner.stdin === context.stdin ? start : print(start, inner.stdin);
    return expander.flows.length > 0 ? mayFail(end) : succeeds(end);
  });
  context.previous.word = words.at(-1) ?? UNKNOWN;
  if (words.length === 0 || assignments.length === 0) return outcome;
  return mapOutcome(outcome, (end) =>
    assignments.reduce((current, { name }) => withVariable(current, name, before.variables.get(name)), end),
  );
}

/** The parser takes `eval a=b` and `alias a=b` for assignments too. */
function assignmentAsWord({ name, value, append, index }: Assignment, expander: Expander): string {
  const subscript = index ? `[${expander.text(index)}]` : '';
  const text =
    value.type === 'Word'
      ? expander.text(value)
      : `(${value.elements.flatMap((element) => expander.fields(element)).join(' ')})`;
  return `${name}${subscript}${append ? '+' : ''}=${text}`;
}

function dispatch(argv: string[], state: State, context: Context, flows: Stream[], withFunctions = true): Outcome {
  const [name = '', ...args] = argv;
  const definition = withFunctions ? state.functions.get(name) : undefined;
  if (definition) return callFunction(definition, args, state, context);

  const builtin = findBuiltin(name);
  const expander = new Expander(state, context);
  for (const flow of flows) expander.flows.push(flow);
  const run = (words: string[]): Outcome => context.system.nested(() => dispatch(words, state, context, flows, false));
  const outcome = builtin?.({ name, args, state, context, expander, run });
  if (outcome) return outcome;

  const { cwd } = state;
  const printed = context.system.start({ argv, cwd, stdin: context.stdin, env: environmentOf(state), flows });
  const end = print(state, printed);
  return name === 'echo' || name === 'printf' ? succeeds(end) : mayFail(end);
}
