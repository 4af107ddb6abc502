/** Translates PowerShell expressions. */
import { TOKEN } from '../../../../shell/text';
import type { Scanner } from '../../core/scanner';
import { assign, block, callOf, type Field, list, literal, type Node, name, operate } from '../../core/tree';
import { assignment } from './commands';
import { collected, parenthesised, scriptBlock, statement, statements } from './statements';
import { quoted, variable } from './strings';

/** Loosest first. */
const LEVELS = [
  /-(?:and|or|xor)\b/iy,
  /-b(?:and|or|xor)\b/iy,
  /-(?:[ci]?(?:eq|ne|ge|gt|le|lt|(?:not)?(?:like|match|contains|in)|replace|split)|join|isnot|is|as|shl|shr)\b/iy,
  /\?\?(?!=)/y,
  /\+(?![+=])|-(?![-=a-z])/iy,
  /[*/%](?![=>])/y,
  /-f\b/iy,
  /\.\./y,
];
const NUMBER = /(?:0x[\da-f]+|(?:\d+(?:\.\d+)?|\.\d+)(?:e[+-]?\d+)?)[dl]?(?:[kmgtp]b)?(?!\w)/iy;
const OPERAND_START = /[ \t]*(?:[$(@['"{!]|\d|-[\d$(]|-(?:not|split|join)\b)/iy;
const ACCESSIBLE = /\??(\.|::)(?=[\w$('"])|\??\[/y;

/** In a method's arguments and a parameter's default, a comma ends the expression. */
export function expression(scanner: Scanner, takesCommas = true): Node {
  const test = level(scanner, 0, takesCommas);
  if (!scanner.space().match(/\?(?=\s)/y)) return test;
  const yes = scanner.nested(() => expression(scanner.blank(), takesCommas));
  scanner.expect(':');
  return { kind: 'if', test, yes, no: scanner.nested(() => expression(scanner.blank(), takesCommas)) };
}

function level(scanner: Scanner, depth: number, takesCommas: boolean): Node {
  const operators = LEVELS[depth];
  if (!operators) {
    const items = [unary(scanner)];
    while (takesCommas && scanner.space().eat(',')) items.push(unary(scanner.blank()));
    return items.length === 1 ? (items[0] as Node) : list(items);
  }
  let left = level(scanner, depth + 1, takesCommas);
  for (let found = scanner.space().match(operators); found; found = scanner.space().match(operators)) {
    left = binary(found[0].toLowerCase(), left, level(scanner.blank(), depth + 1, takesCommas));
  }
  return left;
}

export function binary(operator: string, left: Node, right: Node): Node {
  if (operator === '??') return { kind: 'either', operator: 'default', left, right };
  if (operator === '-and' || operator === '-or') {
    return operate('not', operate('not', { kind: 'either', operator: operator === '-or' ? 'or' : 'and', left, right }));
  }
  // Converting to a type runs that type's constructor.
  if (operator === '-as') return callOf(right, left);
  if (operator === '-is' || operator === '-isnot') return operate('compare', left, right);
  const plain = operator.replace(/^-i(?!n$)/, '-');
  if (/^(\+|\.\.|-(f|join|split|replace))$/.test(plain)) return operate(plain, left, right);
  if (/^[-*/%]$/.test(plain)) return operate('arithmetic', left, right);
  return /^-c?(replace|split)$|^-(b|sh)/.test(plain)
    ? operate('look', left, right)
    : operate('test', literal(plain), left, right);
}

function unary(scanner: Scanner): Node {
  return scanner.nested(() => {
    const operator = scanner.match(/\+\+|--|-(?:not|bnot|split|join)\b|[-+!,]/iy)?.[0].toLowerCase();
    if (operator) {
      const operand = unary(scanner.blank());
      if (operator === '++' || operator === '--') return assignment(operand, operate('number', operand));
      if (operator === '!' || operator === '-not') return operate('not', operand);
      if (operator === '-' && operand.kind === 'literal' && operand.value.type === 'number')
        return literal(`-${operand.value.text}`, 'number');
      return operator === ',' ? list([operand]) : operate(operator.length > 1 ? 'look' : 'number', operand);
    }
    if (scanner.next !== '[') return stepped(scanner, postfix(scanner, primary(scanner)));
    const type: Node = { kind: 'builtin', name: typeName(scanner) };
    if (!scanner.peek(OPERAND_START)) return postfix(scanner, type);
    const operand = unary(scanner.space());
    if (type.name !== '[ref]') return callOf(type, operand);
    return operand.kind === 'name' ? assign(operand, operate('look')) : operate('pure', operand);
  });
}

function stepped(scanner: Scanner, value: Node): Node {
  return scanner.match(/[ \t]*(\+\+|--)/y) ? assignment(value, operate('number', value)) : value;
}

/** In lower case and in its brackets, with no `System.` and no type arguments: `[io.file]` */
export function typeName(scanner: Scanner): string {
  const [, base = '', rest] =
    scanner.match(/\[([\w.+]+)(\[[\w., [\]]*?\])?\](?!\])/y) ??
    scanner.match(/\[([\w.+]+)(\[\])?\]/y) ??
    scanner.fail();
  const isPlainArgument = /^\[(string|int|object|,| )*\]$/i.test(rest ?? '[]');
  return `[${base.toLowerCase().replace(/^system\./, '')}${rest === '[]' || !isPlainArgument ? rest : ''}]`;
}

export function primary(scanner: Scanner): Node {
  if (scanner.next === '(') return parenthesised(scanner);
  if (scanner.next === '{') return scriptBlock(scanner);
  if (scanner.eat('@{')) return hashtable(scanner);
  if (scanner.peek(/[$@]\(/y)) return subexpression(scanner);
  if (scanner.peek(/@?['"]/y)) return quoted(scanner);
  const digits = scanner.match(NUMBER)?.[0];
  if (digits) return literal(/^(0|[1-9]\d*)$/.test(digits) ? digits : TOKEN, 'number');
  return variable(scanner) ?? scanner.fail();
}

export function subexpression(scanner: Scanner): Node {
  const isArray = scanner.match(/[$@]\(/y)?.[0] === '@(';
  const value = collected(statements(scanner));
  scanner.expect(')');
  return isArray ? operate('array', value) : block(value);
}

function hashtable(scanner: Scanner): Node {
  const fields: Field[] = [];
  for (;;) {
    while (scanner.blank().eat(';'));
    if (scanner.eat('}')) return { kind: 'record', fields };
    const word = scanner.match(/\w+/y)?.[0];
    const key = word === undefined ? unary(scanner) : literal(word);
    scanner.expect('=');
    fields.push({ key, value: collected([statement(scanner.blank())]) });
  }
}

/** Members, method calls and indexes, each of which follows with no space. */
export function postfix(scanner: Scanner, start: Node): Node {
  let object = start;
  for (let found = scanner.match(ACCESSIBLE); found; found = scanner.match(ACCESSIBLE)) {
    if (found[1] === undefined) {
      object = operate(
        'index',
        object,
        scanner.nested(() => expression(scanner.blank())),
      );
      scanner.expect(']');
      continue;
    }
    const word = scanner.match(/\w+/y)?.[0];
    const key = word === undefined ? primary(scanner) : literal(word);
    const member: Node | undefined =
      word === undefined ? undefined : { kind: 'member', object, name: word.toLowerCase() };
    // On a value, `::` reaches the static members of its type, whatever that is.
    if (found[1] === '::' && (object.kind !== 'builtin' || !member)) scanner.fail();
    if (scanner.peek(/[({]/y))
      object = callOf(member ?? block(object, key, name('$(method)')), ...methodArguments(scanner));
    else object = found[1] === '::' && member ? member : operate('member', object, key);
  }
  return object;
}

function methodArguments(scanner: Scanner): Node[] {
  if (!scanner.eat('(')) return [scriptBlock(scanner)];
  const args: Node[] = [];
  while (!scanner.blank().eat(')')) {
    if (args.length > 0) scanner.expect(',');
    args.push(scanner.nested(() => expression(scanner.blank(), false)));
  }
  return args;
}
