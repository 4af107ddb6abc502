/** `&&`, `||`, `if` and `case`. */
import type { AndOr, Case, If } from 'unbash';
import type { Context, Runnable } from './context';
import { Expander } from './expander';
import { matcherFor } from './pattern';
import { combine, endsOf, leaves, merge, type Outcome, type State } from './state';
import { isKnown } from './text';

/**
 * Runs a branch in the states that reach it. Outside committed scripts, one that none reaches is judged all the same, as
 * if from `otherwise`: nothing harmful passes on the strength of a condition.
 */
export function runBranch(node: Runnable, states: State[], otherwise: State, context: Context): Outcome {
  if (states.length > 0) return context.interpreter.run(node, states, context);
  if (!context.system.inProjectCode) judgeOnly(node, otherwise, context);
  return leaves();
}

export function judgeOnly(node: Runnable, state: State, context: Context): void {
  const mark = context.system.mark();
  context.interpreter.run(node, [state], { ...context, exits: [], returns: [], loop: { breaks: [], continues: [] } });
  context.system.doubt(mark);
}

/** `isLast`: nothing follows the list, so later actions may take it that all of it ran. */
export function runAndOr(node: AndOr, state: State, context: Context, isLast = false): Outcome {
  const { system } = context;
  const tested = { ...context, inCondition: true };
  const start = system.mark();
  let outcome = context.interpreter.run(node.commands[0] as Runnable, [state], tested);
  let skippedFrom: number | undefined;
  let latest = state;
  node.operators.forEach((operator, index) => {
    const { ok, failed } = outcome;
    const [runs, skips] = operator === '&&' ? [ok, failed] : [failed, ok];
    latest = runs[0] ?? skips[0] ?? latest;
    const next = node.commands[index + 1] as Runnable;
    if (operator === '||' && runs.length > 0) system.doubt(start);
    const mark = system.mark();
    if (skips.length > 0) skippedFrom ??= mark;
    const result = runBranch(next, runs, latest, index === node.operators.length - 1 ? context : tested);
    if (operator === '||') system.doubt(mark);
    outcome = combine([result, operator === '&&' ? { ok: [], failed: skips } : { ok: skips, failed: [] }]);
  });
  if (skippedFrom !== undefined && !isLast) system.doubt(skippedFrom);
  return outcome;
}

export function runIf(node: If, state: State, context: Context): Outcome {
  const { system } = context;
  const outcomes: Outcome[] = [];
  let remaining = [state];
  for (const branch of [node, ...node.elif]) {
    const mark = system.mark();
    const { ok, failed } = runBranch(branch.clause, remaining, state, { ...context, inCondition: true });
    outcomes.push(runBranch(branch.then, ok, failed[0] ?? state, context));
    if (failed.length > 0 || outcomes.length > 1) system.doubt(mark);
    remaining = failed;
  }
  const mark = system.mark();
  outcomes.push(node.else ? runBranch(node.else, remaining, state, context) : { ok: remaining, failed: [] });
  system.doubt(mark);
  return combine(outcomes);
}

export function runCase(node: Case, start: State, context: Context): Outcome {
  const expander = new Expander(start, context);
  const word = expander.text(node.word);
  const isSettled = isKnown(word) && !expander.flows.some((flow) => flow.someLines);
  const outcomes: Outcome[] = [];
  let unmatched = [expander.state];
  let fallingThrough: State[] = [];
  for (const item of node.items) {
    const patterns = item.pattern.map((pattern) => expander.pattern(pattern));
    const isCertain = isSettled && patterns.every(isKnown);
    const matches = patterns.includes('*') || (isCertain && patterns.some((pattern) => matcherFor(pattern)(word)));
    const reaching = merge([...(matches || !isCertain ? unmatched : []), ...fallingThrough]);
    const mark = context.system.mark();
    const outcome = runBranch(item.body, reaching, expander.state, context);
    context.system.doubt(mark);
    if (matches) unmatched = [];
    fallingThrough = item.terminator === ';&' ? endsOf(outcome) : [];
    if (item.terminator === ';;&') unmatched = merge([...unmatched, ...endsOf(outcome)]);
    else if (item.terminator !== ';&') outcomes.push(outcome);
  }
  return combine([...outcomes, { ok: [...unmatched, ...fallingThrough], failed: [] }]);
}
