/** Builtins that run other commands, or decide what runs next. */
import { checkArithmetic } from '../arithmetic';
import { evaluateTest, settled } from '../conditions';
import {
  combine,
  fails,
  leaves,
  mapOutcome,
  mayFail,
  type Outcome,
  outcomeOf,
  print,
  type State,
  succeeds,
} from '../state';
import { reportHiddenCode, reportSyntax } from '../system';
import { ANY_TEXT, isWild, OWN_PID, UNKNOWN } from '../text';
import { forgetUnset } from '../variables';
import { type BuiltinCall, type Builtins, builtinOptions } from './builtin';

export const CONTROL: Builtins = {
  ': true': ({ state }) => succeeds(state),
  false: ({ state }) => fails(state),
  'test [': ({ name, args, state, expander }) => {
    const answer = evaluateTest(name === '[' ? args.slice(0, -1) : args, expander);
    return outcomeOf(state, settled(answer, expander));
  },
  let: ({ args, expander }) => {
    for (const arg of args) checkArithmetic(arg, expander);
    return mayFail(expander.state);
  },
  'exit logout': ({ state, context }) => jump(state, context.exits),
  return: ({ state, context }) => jump(state, context.returns ?? context.exits),
  'break continue': ({ name, args, state, context: { loop } }) => {
    // One that leaves several loops is taken as doing nothing, which judges more than would run.
    if (!loop || args.length > 0) return succeeds(state);
    return jump(state, name === 'break' ? loop.breaks : loop.continues);
  },
  'builtin noglob nocorrect': ({ args, state, run }) => (args.length > 0 ? run(args) : succeeds(state)),
  command: ({ args, state, run }) => {
    const { letters, operands } = builtinOptions(args);
    if (letters.has('v') || letters.has('V')) return run(['which', ...operands]);
    return operands.length > 0 ? run(operands) : succeeds(state);
  },
  exec: ({ args, state, context, run }) => {
    const { operands } = builtinOptions(args, 'a');
    // With only redirections, later output goes where it is not followed.
    if (operands.length === 0) return succeeds(print(state, ANY_TEXT));
    const { ok, failed } = run(operands);
    context.exits.push(...ok, ...failed);
    return leaves();
  },
  eval: (call) => evaluateText(call.args.slice(call.args[0] === '--' ? 1 : 0).join(' '), call),
  'source .': source,
  trap,
  alias: ({ args, state, context }) => {
    if (args.some((arg) => arg.includes('=') || isWild(arg))) {
      reportSyntax(context.system, 'Defines an alias, which changes what later commands mean.');
    }
    return succeeds(state);
  },
  // `jobs -p` prints ids, and `jobs -x` runs a command.
  jobs: ({ args, state, run }) =>
    args[0] === '-x'
      ? run(args.slice(1))
      : succeeds(print(state, { text: args.includes('-p') ? `${OWN_PID}\n` : UNKNOWN })),
  'wait disown bg fg dirs unalias times type whence where help caller ulimit umask rehash': ({ state }) =>
    mayFail(print(state, ANY_TEXT)),
};

function jump(state: State, destination: State[]): Outcome {
  destination.push(state);
  return leaves();
}

function evaluateText(text: string, { state, context, expander }: BuiltinCall): Outcome {
  const { flows } = expander;
  const isHidden = isWild(text) || flows.some((flow) => flow.downloaded);
  if (isHidden) reportHiddenCode(context.system, flows);
  const outcome = context.interpreter.evaluate(text, state, context);
  return isHidden ? mapOutcome(outcome, forgetUnset) : outcome;
}

function source({ args, state, context }: BuiltinCall): Outcome {
  const [file, ...rest] = builtinOptions(args).operands;
  if (file === undefined) return fails(state);
  let outcome = mayFail(forgetUnset(state));
  context.system.source(file, state.cwd, context.stdin, (text) => {
    const returns: State[] = [];
    const start = rest.length > 0 ? { ...state, args: rest } : state;
    const result = context.interpreter.evaluate(text, start, { ...context, file, returns });
    outcome = combine([result, { ok: returns, failed: returns }]);
    if (rest.length > 0) outcome = mapOutcome(outcome, (end) => ({ ...end, args: state.args }));
  });
  return outcome;
}

/** A trap is judged when the shell ends. One that can fire at any moment is judged where it is set, too. */
function trap(call: BuiltinCall): Outcome {
  const { state, context } = call;
  const [action, ...signals] = builtinOptions(call.args).operands;
  if (action === undefined || signals.length === 0 || action === '-' || action === '') return succeeds(state);
  if (isWild(action) || signals.some((signal) => isWild(signal) || /^(DEBUG|Z?ERR|RETURN)$/i.test(signal))) {
    const mark = context.system.mark();
    evaluateText(action, { ...call, context: { ...context, exits: [] } });
    context.system.doubt(mark);
  }
  return succeeds({ ...state, traps: [...new Set([...state.traps, action])] });
}
