/** Shell functions. */
import type { Function as FunctionNode } from 'unbash';
import type { Context } from './context';
import { type Definition, mapOutcome, mayFail, type Outcome, type State, succeeds, withVariable } from './state';
import { reportSyntax } from './system';

export function defineFunction(node: FunctionNode, state: State, context: Context): Outcome {
  const definition = { body: node.body, source: context.source };
  context.system.assigned(`${node.name.value}()`, '', state.cwd);
  context.uncalled.add(definition);
  return succeeds({ ...state, functions: new Map(state.functions).set(node.name.value, definition) });
}

export function callFunction(definition: Definition, args: string[], state: State, context: Context): Outcome {
  context.uncalled.delete(definition);
  if (context.running.includes(definition)) {
    reportSyntax(context.system, 'A shell function calls itself, which is not followed.');
    return mayFail(state);
  }
  const returns: State[] = [];
  const locals = new Set<string>();
  const running = [...context.running, definition];
  const inner = { ...context, source: definition.source, returns, locals, running };
  const { ok, failed } = context.interpreter.run(definition.body, [{ ...state, args }], inner);
  return mapOutcome({ ok: [...ok, ...returns], failed: [...failed, ...returns] }, (end) =>
    [...locals].reduce((current, name) => withVariable(current, name, state.variables.get(name)), {
      ...end,
      args: state.args,
    }),
  );
}
