/** Loops over known words are followed turn by turn; others until a turn teaches nothing new. */
import type { ArithmeticFor, CompoundList, For, Select, While } from 'unbash';
import { TooLarge } from '../model/limits';
import { checkExpression } from './arithmetic';
import { judgeOnly } from './branches';
import type { Context } from './context';
import { Expander } from './expander';
import { endsOf, isSame, merge, type Outcome, type State, widen } from './state';
import { derived, linesOf, someLinesOf } from './streams';
import { isKnown, isWild, SOME_PATH, UNKNOWN } from './text';
import { assign } from './variables';

const MOST_TURNS = 8;
/** In project code, where unknown parts pass, the turns of a loop past this many steps are followed as one. */
const PROJECT_LOOP_STEPS = 500;

class Loop {
  /** The states in which the loop may end. */
  readonly ends: State[] = [];
  private readonly start: number;
  private readonly spentBefore: number;

  constructor(
    private readonly body: CompoundList,
    private readonly context: Context,
  ) {
    this.start = context.system.mark();
    this.spentBefore = context.system.spent();
  }

  /** Each word in turn, for as long as that is affordable. */
  *affordable(words: string[]): Generator<string> {
    for (const word of words) {
      const { isOverBudget } = this;
      yield isOverBudget ? UNKNOWN : word;
      if (isOverBudget) return;
    }
  }

  private get isOverBudget(): boolean {
    const { system } = this.context;
    return system.inProjectCode && system.spent() - this.spentBefore > PROJECT_LOOP_STEPS;
  }

  turn(states: State[], context = this.context): State[] {
    if (states.length === 0) return [];
    const loop = { breaks: this.ends, continues: [] };
    const outcome = context.interpreter.run(this.body, states, { ...context, loop });
    return merge([...endsOf(outcome), ...loop.continues]);
  }

  /** Takes any number of turns. `enter` gives the states in which the body starts. */
  repeat(states: State[], enter: (state: State) => State[], context = this.context): State[] {
    if (states.length === 0) return [];
    let state = states.reduce(widen);
    for (let turns = 0; turns < MOST_TURNS; turns++) {
      const after = this.turn(enter(state), context);
      this.context.system.doubt(this.start);
      const next = after.reduce(widen, state);
      // The second turn sees what the first did to the disk.
      if (this.isOverBudget || (turns > 0 && isSame({ ...next, printed: state.printed }, state))) return [next];
      state = next;
    }
    if (this.context.system.inProjectCode) return [state];
    throw new TooLarge('a loop does not settle');
  }

  finish(states: State[], isCertain: boolean): Outcome {
    if (!isCertain || this.ends.length > 0) this.context.system.doubt(this.start);
    const ends = merge([...states, ...this.ends]);
    return { ok: ends, failed: ends };
  }
}

export function runFor(node: For | Select, start: State, context: Context): Outcome {
  const expander = new Expander(start, context);
  const words = node.wordlist?.flatMap((word) => expander.fields(word)) ?? start.args;
  const { flows } = expander;
  const set = (state: State, word: string): State =>
    assign(state, node.name.value, { values: [word], flows: flows.map((flow) => derived([flow])) }, context);
  const loop = new Loop(node.body, context);
  const isCertain = node.type === 'For' && !flows.some((flow) => flow.someLines) && words.every(isKnown);
  let states = [expander.state];
  for (const word of node.type === 'For' ? loop.affordable(words) : [UNKNOWN]) {
    if (isWild(word) || word.includes(SOME_PATH)) states = loop.repeat(states, (state) => [set(state, word)]);
    else {
      const after = loop.turn(states.map((state) => set(state, word)));
      states = isCertain ? after : skippable(states, after);
    }
  }
  if (words.length === 0 && !context.system.inProjectCode) judgeOnly(node.body, set(expander.state, ''), context);
  return loop.finish(states, isCertain);
}

/** The states after a turn that may not have been taken. What it printed is kept, as one of the possible lines. */
function skippable(before: State[], after: State[]): State[] {
  const [first] = before;
  if (!first) return after;
  const printed = after.flatMap((state) => state.printed?.slice(first.printed?.length) ?? []);
  const merged = [...before, ...after]
    .map((state) => ({ ...state, printed: undefined }))
    .reduce<State>(widen, { ...first, printed: undefined });
  return [{ ...merged, printed: first.printed && [...first.printed, someLinesOf([...new Set(printed)])] }];
}

export function runArithmeticFor(node: ArithmeticFor, start: State, context: Context): Outcome {
  const step = (state: State, expressions: ArithmeticFor['test'][]): State[] => {
    const expander = new Expander(state, context);
    for (const expression of expressions) checkExpression(expression, expander);
    return [expander.state];
  };
  const loop = new Loop(node.body, context);
  const states = loop.repeat(step(start, [node.initialize]), (state) => step(state, [node.test, node.update]));
  return loop.finish(states, false);
}

export function runWhile(node: While, start: State, context: Context): Outcome {
  const loop = new Loop(node.body, context);
  const enter = (states: State[], stdin = context.stdin): State[] => {
    const outcome = context.interpreter.run(node.clause, states, { ...context, stdin, inCondition: true });
    const [goesOn, stops] = node.kind === 'while' ? [outcome.ok, outcome.failed] : [outcome.failed, outcome.ok];
    return goesOn.length > 0 || context.system.inProjectCode ? goesOn : stops;
  };
  if (!readsLines(node, context))
    return loop.finish(
      loop.repeat([start], (state) => enter([state])),
      false,
    );

  const rest = { ...context, stdin: someLinesOf([context.stdin]) };
  const lines = linesOf(context.stdin.text.replaceAll('\0', '\n'));
  let states = [start];
  for (const line of loop.affordable(lines.length > 0 ? lines : [''])) {
    const stdin = derived([context.stdin], () => `${line}\n`);
    states = isKnown(line)
      ? skippable(states, loop.turn(enter(states, stdin), rest))
      : loop.repeat(states, (state) => enter([state], stdin), rest);
  }
  return loop.finish(states, false);
}

/** `while read …`, with a line or a NUL-ended name a turn. */
function readsLines(node: While, { source }: Context): boolean {
  const clause = source.slice(node.clause.pos, node.clause.end);
  return node.kind === 'while' && /^(IFS=\S* )?read\s/.test(clause) && !/<|\s-\w*[unN]/.test(clause);
}
