/**
 * Arithmetic is never computed, only checked: bash evaluates the text of each variable that it meets as more arithmetic,
 * and a subscript in that text can run a command.
 */
import type { ArithmeticExpression } from 'unbash';
import type { Expander } from './expander';
import { reportSyntax } from './system';
import { isWild, SOME_PATH, TOKEN } from './text';
import { lookUp } from './variables';

const NAME = /[A-Za-z_]\w*/g;
const ASSIGNED =
  /([A-Za-z_]\w*)(?:\[[^\]]*\])?\s*(?:(?:[-+*/%&|^]|<<|>>)?=(?!=)|\+\+|--)|(?:\+\+|--)\s*([A-Za-z_]\w*)/g;
const LONGEST = 10_000;

export function checkExpression(expression: ArithmeticExpression | undefined, expander: Expander): void {
  if (expression) checkArithmetic(spell(expression, expander), expander);
}

/** The expression as the shell sees it after expansion. */
function spell(root: ArithmeticExpression, expander: Expander): string {
  const pieces: string[] = [];
  const pending: (ArithmeticExpression | string)[] = [root];
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    if (typeof node === 'string') pieces.push(node);
    else if (node.type === 'ArithmeticBinary') pending.push(node.right, node.operator, node.left);
    else if (node.type === 'ArithmeticTernary') pending.push(node.alternate, ':', node.consequent, '?', node.test);
    else if (node.type === 'ArithmeticGroup') pending.push(')', node.expression, '(');
    else if (node.type === 'ArithmeticCommandExpansion') pieces.push(expander.substitute(node.script).text);
    else if (node.type === 'ArithmeticWord') pieces.push(node.parts ? expander.quoted(node.parts) : node.value);
    else pending.push(...(node.prefix ? [node.operand, node.operator] : [node.operator, node.operand]));
  }
  return pieces.join(' ');
}

/** Checks expanded text that the shell will evaluate, and notes the variables that it sets. */
export function checkArithmetic(text: string, expander: Expander): void {
  const texts = new Set([text]);
  for (const current of texts) {
    if (mayRunCommands(current)) {
      reportSyntax(expander.context.system, 'Evaluates text as arithmetic, where it could run a command.');
      return;
    }
    for (const [name] of current.matchAll(NAME)) {
      const variable =
        expander.state.variables.get(name) ??
        (name === '_' ? lookUp(name, expander.state, expander.context) : undefined);
      for (const value of variable?.values ?? []) texts.add(value);
    }
    for (const [, name, incremented] of current.matchAll(ASSIGNED)) {
      expander.set((name ?? incremented) as string, { values: [TOKEN] });
    }
  }
}

function mayRunCommands(text: string): boolean {
  return text.length > LONGEST || isWild(text) || text.includes(SOME_PATH) || /\$\(|`|\$\{[\s|]|@P\}/.test(text);
}

/** Checks the name that `read`, `printf -v`, `unset` or `test -v` is given, and returns it without its subscript. */
export function checkName(word: string, expander: Expander): string | undefined {
  const [, name, subscript] = /^([A-Za-z_]\w*)(?:\[(.*)\])?$/s.exec(word) ?? [];
  if (name === undefined) reportSyntax(expander.context.system, 'Uses a variable whose name is not plain.');
  else if (subscript !== undefined) checkArithmetic(subscript, expander);
  return name;
}
