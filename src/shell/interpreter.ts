/** Follows shell text without running it, and tells the system of each program and file that it would touch. */
import type { CompoundList, ParsedScript, Pipeline, Statement } from 'unbash';
import { checkExpression } from './arithmetic';
import { judgeOnly, runAndOr, runBranch, runCase, runIf } from './branches';
import { evaluateCondition, settled } from './conditions';
import type { Context, Interpreter, Runnable } from './context';
import { Expander } from './expander';
import { callFunction, defineFunction } from './functions';
import { runArithmeticFor, runFor, runWhile } from './loops';
import { outputOf } from './output';
import { parseShell } from './parse';
import { openRedirects, redirected } from './redirects';
import { runCommand } from './simple-command';
import { combine, endsOf, mayFail, merge, type Outcome, outcomeOf, print, type State, succeeds } from './state';
import { derived } from './streams';
import { reportSyntax, type System } from './system';
import { ANY_TEXT, type Stream, UNKNOWN } from './text';

export interface Shell {
  cwd: string;
  stdin: Stream;
  env: Record<string, string>;
  args: string[];
  /** `$0` */
  name: string;
  zsh: boolean;
  outermost: boolean;
  /** As for `set -o`. */
  options?: string[];
}

/** Returns what the text prints. */
export function runShell(text: string, shell: Shell, system: System): Stream {
  const { cwd, stdin, env, args, name, zsh, outermost, options = [] } = shell;
  const state: State = {
    cwd,
    args,
    variables: new Map(Object.entries(env).map(([key, value]) => [key, { values: [value], exported: true }])),
    functions: new Map(),
    options: new Set(zsh ? ['globstar', ...options] : options),
    traps: [],
    printed: outermost ? undefined : [],
  };
  const context: Context = {
    system,
    zsh,
    outermost,
    name,
    stdin,
    interpreter,
    file: name,
    source: text,
    inCondition: false,
    exits: [],
    running: [],
    uncalled: new Set(),
    previous: { word: UNKNOWN },
  };
  const ends = finishShell(evaluate(text, state, context, true), context);
  if (!system.inProjectCode) judgeUncalled(ends[0] ?? state, context);
  return outputOf(ends);
}

/** A function may be called by a later command, or by the shell itself. */
function judgeUncalled(state: State, context: Context): void {
  const mark = context.system.mark();
  for (const definition of context.uncalled) callFunction(definition, [UNKNOWN], state, context);
  context.system.doubt(mark);
}

const interpreter: Interpreter = { run, evaluate, capture };

function evaluate(text: string, state: State, context: Context, isWhole = false): Outcome {
  const { script, problem } = parseShell(text, context.zsh);
  if (problem) reportSyntax(context.system, `Scopegate cannot read this shell text: ${problem}.`);
  return context.system.nested(() => runList(script, [state], { ...context, source: text }, isWhole));
}

function capture(node: Runnable, state: State, context: Context): Stream {
  return outputOf(runSubshell(node, { ...state, printed: [] }, context));
}

/** Returns the states in which the subshell ends. */
function runSubshell(node: Runnable, state: State, context: Context): State[] {
  const inner = { ...context, exits: [], returns: undefined, loop: undefined };
  return finishShell(run(node, [{ ...state, traps: [] }], inner), inner);
}

function finishShell(outcome: Outcome, context: Context): State[] {
  return merge([...endsOf(outcome), ...context.exits]).flatMap((end) => {
    if (end.traps.length === 0) return [end];
    const mark = context.system.mark();
    for (const trap of end.traps) {
      const inner = { ...context, exits: [] };
      context.system.nested(() => finishShell(evaluate(trap, { ...end, traps: [] }, inner), inner));
    }
    context.system.doubt(mark);
    return [end];
  });
}

/** Passes on what a subshell prints, and nothing else that it did to its state. */
function inSubshell(node: Runnable, state: State, context: Context): State {
  if (state.printed) return print(state, capture(node, state, context));
  runSubshell(node, state, context);
  return state;
}

function run(node: Runnable, states: State[], context: Context): Outcome {
  if (node.type === 'Script') return runList(node, states, { ...context, source: node.source ?? context.source });
  if (node.type === 'CompoundList') return context.system.nested(() => runList(node, states, context));
  return inEach(states, context, (state) => runNode(node, state, context));
}

function inEach(states: State[], { system }: Context, work: (state: State) => Outcome): Outcome {
  if (states.length === 1) return work(states[0] as State);
  return combine(
    states.map((state) => {
      const mark = system.mark();
      const outcome = work(state);
      system.doubt(mark);
      return outcome;
    }),
  );
}

function runList(list: ParsedScript | CompoundList, states: State[], context: Context, isWhole = false): Outcome {
  let outcome: Outcome = { ok: states, failed: [] };
  let latest = states[0];
  list.commands.forEach((statement, index) => {
    const reaching = endsOf(outcome);
    latest = reaching[0] ?? latest;
    const isLast = isWhole && context.outermost && index === list.commands.length - 1;
    if (reaching.length > 0)
      outcome = inEach(reaching, context, (state) => runStatement(statement, state, context, isLast));
    else if (latest) runBranch(statement.command, [], latest, context);
  });
  return outcome;
}

function runStatement({ command, background }: Statement, state: State, context: Context, isLast: boolean): Outcome {
  if (background) {
    const mark = context.system.mark();
    const after = inSubshell(command, state, context);
    context.system.doubt(mark);
    return succeeds(after);
  }
  const outcome =
    command.type === 'AndOr' ? runAndOr(command, state, context, isLast) : runNode(command, state, context);
  if (command.type !== 'Command') context.previous.word = UNKNOWN;
  if (command.type !== 'Command' || context.inCondition || !state.options.has('errexit')) return outcome;
  if (outcome.ok.length === 0) context.exits.push(...outcome.failed);
  return { ok: outcome.ok, failed: [] };
}

function runNode(node: Statement['command'], state: State, context: Context): Outcome {
  const { system, source } = context;
  const here = (work: () => Outcome): Outcome => system.at(source, [node.pos, node.end], work);
  switch (node.type) {
    case 'Command':
      return here(() => runCommand(node, state, context));
    case 'Pipeline':
      return runPipeline(node, state, context);
    case 'AndOr':
      return runAndOr(node, state, context);
    case 'If':
      return runIf(node, state, context);
    case 'Case':
      return runCase(node, state, context);
    case 'For':
    case 'Select':
      return runFor(node, state, context);
    case 'ArithmeticFor':
      return runArithmeticFor(node, state, context);
    case 'While':
      return runWhile(node, state, context);
    case 'Function':
      return defineFunction(node, state, context);
    case 'BraceGroup':
      return run(node.body, [state], context);
    case 'Subshell':
      return mayFail(inSubshell(node.body, state, context));
    case 'Coproc':
      judgeOnly(node.body, state, { ...context, stdin: ANY_TEXT });
      return succeeds(state);
    case 'Redirected': {
      const expander = new Expander(state, context);
      const descriptors = system.at(source, [node.pos, node.end], () => openRedirects(node.redirects, expander));
      return redirected(descriptors, expander.state, context, (start, inner) => runNode(node.command, start, inner));
    }
    case 'TestCommand':
    case 'ArithmeticCommand':
      return here(() => {
        const expander = new Expander(state, context);
        const answer = node.type === 'TestCommand' ? evaluateCondition(node.expression, expander) : undefined;
        if (node.type === 'ArithmeticCommand') checkExpression(node.expression, expander);
        return outcomeOf(expander.state, settled(answer, expander));
      });
  }
}

function runPipeline({ commands, prefixes, operators }: Pipeline, state: State, context: Context): Outcome {
  const last = commands.at(-1);
  if (!last) return mayFail(state);
  const mark = context.system.mark();
  let { stdin } = context;
  operators.forEach((operator, index) => {
    const printed = capture(commands[index] as Runnable, state, { ...context, stdin });
    stdin = operator === '|&' ? derived([printed]) : printed;
  });
  const negations = prefixes.filter(({ type }) => type === 'Negation').length;
  const inner = { ...context, stdin, inCondition: context.inCondition || negations > 0 };
  // zsh runs the last command of a pipeline in the shell itself.
  const staysHere = commands.length === 1 || context.zsh || state.options.has('lastpipe');
  const outcome = staysHere ? runNode(last, state, inner) : mayFail(inSubshell(last, state, inner));
  if (negations % 2 === 0) return outcome;
  context.system.doubt(mark);
  return { ok: outcome.failed, failed: outcome.ok };
}
