/** `name=value` in all its forms. */
import type { ArrayValue, Assignment } from 'unbash';
import { checkArithmetic } from './arithmetic';
import type { Expander } from './expander';
import type { Variable } from './state';
import { TOKEN, UNKNOWN } from './text';
import { lookUp } from './variables';

/** `attributes` are those that `declare` and its kin add. */
export function applyAssignment(node: Assignment, expander: Expander, attributes: Partial<Variable> = {}): void {
  const given = node.value.type === 'ArrayValue' ? array(node.value, expander) : expander.value(node.value);
  if (node.index) checkArithmetic(expander.text(node.index), expander);
  const isArray = node.value.type === 'ArrayValue' || node.index !== undefined;
  let variable = given;
  if (node.append || node.index) {
    const before = lookUp(node.name, expander.state, expander.context);
    const known = before.unseen || before.someLines || given.someLines ? [UNKNOWN] : before.values;
    variable = {
      values: isArray ? [...known, ...given.values] : [(known[0] ?? '') + given.values[0], ...known.slice(1)],
      unordered: before.unordered || given.unordered || node.index !== undefined,
      flows: [...(before.flows ?? []), ...(given.flows ?? [])],
    };
  }
  setVariable(node.name, { ...variable, ...attributes }, expander);
}

export function setVariable(name: string, variable: Variable, expander: Expander): void {
  const integer = variable.integer ?? expander.state.variables.get(name)?.integer;
  if (integer) checkArithmetic(variable.values.join(' '), expander);
  expander.set(name, integer ? { ...variable, values: [TOKEN] } : variable);
}

function array({ elements }: ArrayValue, expander: Expander): Variable {
  const start = expander.flows.length;
  let unordered = false;
  const values = elements.flatMap((element) => {
    if (!/^\[.*\]\+?=/s.test(element.text)) return expander.fields(element);
    unordered = true;
    const text = expander.text(element);
    checkArithmetic(text.slice(1, text.lastIndexOf(']=')), expander);
    return [text.slice(text.indexOf(']=') + 2)];
  });
  const flows = expander.flows.slice(start);
  return { values, unordered: unordered || flows.some((flow) => flow.someLines), flows };
}
