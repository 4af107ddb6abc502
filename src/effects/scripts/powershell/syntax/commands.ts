/** Translates PowerShell pipelines, with their commands, arguments and redirections. */

import type { Scanner } from '../../core/scanner';
import { assign, literal, type Node, name, operate, type Target, Unreadable } from '../../core/tree';
import { binary, expression, postfix, primary } from './expressions';
import { collected, type Statement, statement } from './statements';
import { bareWord } from './strings';

const EXPRESSION_START = /[$(@['"{!+,-]|(?:0x[\da-f]+|\d*\.?\d+(?:e\d+)?)(?:[kmgt]b)?(?=[\s;|)}+*/%,-]|\.\.|$)/iy;
const COMMAND_END = /[\n;|&)}]|$/y;
const REDIRECTION = /([1-6*]?)>(>?)(&[12])?/y;
const PARAMETER = /(-[a-z_?][\w-]*)(?:(:)|(?=[\s;|&(){},]|$))/iy;
/** A variable is a value of its own only if no other text is joined to it. */
const VALUE_START = /[('"{]|[$@]\(|@[{'"]|\$(?:\{[^}]*\}|(?:\w+:)?\w+|\?)(?=[\s;|&(){},.[]|$)/y;
/** Variables that change what commands do, or that the language itself assigns. */
const RESERVED = /^\$(psdefaultparametervalues|executioncontext|psnativecommandargumentpassing|home|pwd|input)$/;

/** `endsItself`: it assigns a statement, which has already taken its own end. */
export function pipeline(scanner: Scanner): Statement & { endsItself?: boolean } {
  let value: Node;
  if (scanner.peek(EXPRESSION_START)) {
    const left = expression(scanner);
    const operator = scanner.space().match(/([-+*/%]|\?\?)?=/y);
    if (operator) {
      const right = statement(scanner.blank());
      const given = right.node.kind === 'assign' ? right.node : collected([right]);
      return { node: assignment(left, operator[1] ? binary(operator[1], left, given) : given), endsItself: true };
    }
    if (left.kind === 'assign' && scanner.peek(/[\n;)}]|$/y)) return { node: left };
    value = left;
    while (scanner.space().peek(REDIRECTION)) value = redirection(scanner)(value);
  } else value = command(scanner, undefined);
  while (scanner.matchAhead(/\|(?!\|)/y)) value = command(scanner.blank(), value);
  return { node: value, isOutput: true };
}

/** `place` is what was read as an expression before the `=` showed. */
export function assignment(place: Node, value: Node): Node {
  const isCast = place.kind === 'call' && place.callee.kind === 'builtin' && place.callee.name.startsWith('[');
  if (isCast) return assignment(place.args[0]?.value as Node, { ...place, args: [{ value }] });
  if (place.kind === 'list') {
    return assign(
      { kind: 'items', items: place.items.map((item) => ({ target: targetOf(item.value) })) },
      operate('look', value),
    );
  }
  return assign(targetOf(place), value);
}

function targetOf(place: Node): Target {
  if (place.kind === 'name' && RESERVED.test(place.name)) throw new Unreadable(`changes ${place.name}`);
  if (place.kind === 'name' || place.kind === 'index' || place.kind === 'member') return place;
  if (place.kind === 'builtin' && place.name === '$null') return name('(discarded)');
  const isAccess =
    place.kind === 'call' && place.callee.kind === 'builtin' && /^\((member|index)\)$/.test(place.callee.name);
  const [object, key] = isAccess ? place.args.map((arg) => arg.value) : [];
  if (!object || !key) throw new Unreadable('assigns to something that is not understood');
  if (object.kind === 'name') targetOf(object);
  return { kind: 'index', object: operate('changed', object), key };
}

function command(scanner: Scanner, input: Node | undefined): Node {
  const operator = scanner.match(/&|\.(?=[\s$({'"])/y)?.[0];
  if (!operator && scanner.peek(EXPRESSION_START)) scanner.fail();
  const program = operator ? argument(scanner.space()) : bareWord(scanner);
  const elements: Node[] = [];
  const redirections: ((value: Node) => Node)[] = [];
  while (!scanner.space().peek(COMMAND_END)) {
    if (scanner.peek(REDIRECTION)) redirections.push(redirection(scanner));
    else elements.push(element(scanner));
  }
  const run: Node = {
    ...operate(operator === '.' ? 'dot' : 'command', program, ...elements),
    named: input && [{ key: literal('input'), value: input }],
  };
  return redirections.reduce<Node>((value, redirect) => redirect(value), run);
}

function redirection(scanner: Scanner): (value: Node) => Node {
  const [, stream = '', appends, merges] = scanner.match(REDIRECTION) ?? [];
  if (merges) return (value) => value;
  const file = argument(scanner.space());
  return (value) => operate('redirect', value, file, literal(stream || '1'), literal('', appends ? 'true' : 'false'));
}

/** A parameter or an argument. Cmdlets and native programs read them differently, so each is marked with its form. */
function element(scanner: Scanner): Node {
  if (scanner.peek(/--%/y)) scanner.fail();
  const splat = scanner.match(/@(\w+)(?=[\s;|&)}]|$)/y)?.[1];
  if (splat) return marked('splat', name(`$${splat.toLowerCase()}`));
  const [, parameter, hasValue] = scanner.match(PARAMETER) ?? [];
  if (parameter === undefined) return commaList(scanner);
  if (!hasValue) return marked('parameter', literal(parameter));
  return marked('attached', {
    kind: 'list',
    items: [{ value: literal(parameter) }, { value: commaList(scanner.space()) }],
  });
}

function commaList(scanner: Scanner): Node {
  const start = scanner.position;
  const items = [argument(scanner)];
  while (scanner.space().eat(',')) items.push(argument(scanner.blank()));
  if (items.length === 1) return items[0] as Node;
  const isTight = !/\s,|,\s/.test(scanner.source.slice(start, scanner.position));
  return marked(isTight ? 'commas' : 'spaced', { kind: 'list', items: items.map((value) => ({ value })) });
}

function argument(scanner: Scanner): Node {
  if (!scanner.peek(VALUE_START)) return marked('bare', bareWord(scanner));
  const isQuoted = scanner.peek(/@?['"]/y) !== null;
  const value = postfix(scanner, primary(scanner));
  return isQuoted ? marked('quoted', value) : value;
}

function marked(form: string, value: Node): Node {
  return operate('argument', literal(form), value);
}
