/** Translates Python expressions. */
import { TOKEN } from '../../../shell/text';
import {
  assign,
  awaited,
  block,
  type CallNode,
  callOf,
  type Field,
  type FunctionNode,
  type Item,
  literal,
  type Node,
  name,
  operate,
  type Parameter,
  type Target,
} from '../core/tree';
import { identifier, inner, type Syntax, splitAt, unsupported } from './nodes';
import { stringOf } from './strings';

/** What the function that is being translated turns out to hold. */
export interface Frame {
  names: Set<string>;
  globals: string[];
  nonlocals: string[];
  yields?: boolean;
}

export const NONE_NODE = literal(TOKEN, 'none');

const OPERATORS: Record<string, string> = { '+': '+', '/': '/', '%': '%', '|': '|', '==': '==', in: 'in' };

export function newFrame(): Frame {
  return { names: new Set(), globals: [], nonlocals: [] };
}

export function expression(node: Syntax | undefined, frame: Frame): Node {
  const [first, second, third] = node?.children ?? [];
  switch (node?.type) {
    case 'VariableName':
      return name(identifier(node));
    case 'Number':
      return literal(/^(0|[1-9]\d*)$/.test(node.text) ? node.text : TOKEN, 'number');
    case 'Boolean':
      return literal(TOKEN, node.text === 'True' ? 'true' : 'false');
    case 'None':
    case 'Ellipsis':
      return node.type === 'None' ? NONE_NODE : operate('look');
    case 'String':
    case 'FormatString':
      return stringOf(node, (nodes) => expressions(nodes, frame));
    case 'ContinuedString':
      return operate('concatenate', ...node.children.map((part) => expression(part, frame)));
    case 'ParenthesizedExpression':
      return expressions(inner(node), frame);
    case 'TupleExpression':
    case 'ArrayExpression':
      return { kind: 'list', items: items(inner(node), frame) };
    case 'SetExpression':
      return operate('set', { kind: 'list', items: items(inner(node), frame) });
    case 'DictionaryExpression':
      return { kind: 'record', fields: splitAt(inner(node), ',').map((run) => field(run, frame)) };
    case 'ComprehensionExpression':
    case 'ArrayComprehensionExpression':
    case 'SetComprehensionExpression':
      return comprehension(inner(node), frame, node.type === 'ComprehensionExpression');
    case 'DictionaryComprehensionExpression':
      return callOf({ kind: 'builtin', name: 'dict' }, comprehension(inner(node), frame, false));
    case 'MemberExpression':
      return member(node, frame);
    case 'CallExpression':
      return call(expression(first, frame), second, frame);
    case 'AwaitExpression':
      return awaited(expression(second, frame));
    case 'UnaryExpression':
    case 'BinaryExpression':
      return isLogical(node) ? logical(node, frame) : operation(node, frame);
    case 'ConditionalExpression': {
      const [yes, test, no] = [first, third, node.children[4]].map((part) => expression(part, frame)) as [
        Node,
        Node,
        Node,
      ];
      return { kind: 'if', test, yes, no };
    }
    case 'NamedExpression':
      return assign(target([first as Syntax], frame), expression(third, frame));
    case 'LambdaExpression':
      return functionOf(second, frame, (own) => ({ kind: 'jump', result: expression(node.children.at(-1), own) }));
    case 'YieldExpression':
    case 'YieldStatement': {
      frame.yields = true;
      const spread = second?.type === 'from';
      const operands = node.children.slice(spread ? 2 : 1);
      return { kind: 'yield', item: { value: operands.length > 0 ? expressions(operands, frame) : NONE_NODE, spread } };
    }
    default:
      return unsupported(node);
  }
}

/** One expression, or with commas a tuple. */
export function expressions(nodes: Syntax[], frame: Frame): Node {
  return nodes.length === 1 ? expression(nodes[0], frame) : { kind: 'list', items: items(nodes, frame) };
}

export function target(nodes: Syntax[], frame: Frame): Target {
  const [node] = nodes;
  if (nodes.length > 1 || !node) {
    const parts = splitAt(nodes, ',').map((run) => ({ rest: run.length > 1, target: target(run.slice(-1), frame) }));
    return { kind: 'items', items: parts };
  }
  if (node.type === 'VariableName') {
    frame.names.add(identifier(node));
    return name(identifier(node));
  }
  if (node.type === 'ParenthesizedExpression' || node.type === 'TupleExpression') return target(inner(node), frame);
  if (node.type === 'ArrayExpression') return target([...inner(node), { ...node, type: ',' }], frame);
  const access = node.type === 'MemberExpression' ? member(node, frame) : undefined;
  if (access?.kind === 'member' || access?.kind === 'index') return access;
  // Assigning to a slice puts elements in at places that are not known.
  const object =
    access?.kind === 'call' ? operate('slice=', access, expression(node.children[0], frame)) : unsupported(node);
  return { kind: 'index', object, key: operate('look') };
}

export function functionOf(list: Syntax | undefined, frame: Frame, body: (own: Frame) => Node): FunctionNode {
  const own = newFrame();
  const nodes = (list?.children ?? []).filter((child) => !['(', ')', 'TypeDef'].includes(child.type));
  const parameters = splitAt(nodes, ',').flatMap((run): Parameter[] => {
    const variable = run.find((child) => child.type === 'VariableName');
    if (run[0]?.type === '*')
      return [{ target: variable ? target([variable], own) : { kind: 'items', items: [] }, rest: 'positional' }];
    if (!variable) return [];
    if (run[0]?.type === '**') return [{ target: target([variable], own), rest: 'named' }];
    return [{ target: target([variable], own), fallback: run[2] && expression(run[2], frame) }];
  });
  const translated = body(own);
  const names = [...own.names].filter((local) => !own.globals.includes(local) && !own.nonlocals.includes(local));
  return {
    kind: 'function',
    parameters,
    names,
    globals: own.globals,
    body: translated,
    yields: own.yields,
    lingers: own.yields,
  };
}

export function call(callee: Node, list: Syntax | undefined, frame: Frame): CallNode {
  const nodes = list ? inner(list) : [];
  if (nodes.some((child) => child.type === 'for')) return callOf(callee, comprehension(nodes, frame, false));
  const args: Item[] = [];
  const named: Field[] = [];
  for (const run of splitAt(nodes, ',')) {
    const [first, second, third] = run;
    if (first?.type === '**') named.push({ value: expression(second, frame) });
    else if (second?.text === '=') named.push({ key: literal(identifier(first)), value: expression(third, frame) });
    else args.push(item(run, frame));
  }
  const usesAtOnce = callee.kind === 'name' && /^(list|tuple|set|sorted|sum|any|all)$/.test(callee.name);
  return {
    kind: 'call',
    callee,
    args: usesAtOnce ? args.map((arg) => ({ ...arg, value: awaited(arg.value) })) : args,
    named,
  };
}

export function binary(operator: string, left: Node, right: Node): Node {
  if (operator === '!=' || operator === 'not in')
    return operate('not', binary(operator === '!=' ? '==' : 'in', left, right));
  const usual = /^(<|>|<=|>=|<>|is|is not)$/.test(operator) ? 'compare' : 'arithmetic';
  return operate(OPERATORS[operator] ?? usual, left, right);
}

function items(nodes: Syntax[], frame: Frame): Item[] {
  return splitAt(nodes, ',').map((run) => item(run, frame));
}

function item(run: Syntax[], frame: Frame): Item {
  if (run[1]?.text === ':=') return { value: assign(target(run.slice(0, 1), frame), expression(run[2], frame)) };
  if (run.length !== (run[0]?.type === '*' ? 2 : 1)) unsupported(run[0]);
  return { value: expression(run.at(-1), frame), spread: run.length > 1 };
}

function field(run: Syntax[], frame: Frame): Field {
  return { key: run[0]?.type === '**' ? undefined : expression(run[0], frame), value: expression(run.at(-1), frame) };
}

function member(node: Syntax, frame: Frame): Node {
  const [owner, next, property] = node.children;
  const object = expression(owner, frame);
  if (next?.type === '.') {
    const isSuper = object.kind === 'call' && object.callee.kind === 'name' && object.callee.name === 'super';
    // The methods of a base are all followed when the class is made.
    return isSuper ? { kind: 'builtin', name: '(pure)' } : { kind: 'member', object, name: identifier(property) };
  }
  const keys = next ? inner(next) : [];
  if (!keys.some((key) => key.type === 'Slice')) return { kind: 'index', object, key: expressions(keys, frame) };
  const bounds = keys.flatMap((key) => {
    if (key.type !== 'Slice') return key.type === ',' ? [] : [expression(key, frame)];
    const parts: Node[] = [NONE_NODE];
    for (const child of key.children) {
      if (child.type === ':') parts.push(NONE_NODE);
      else parts[parts.length - 1] = expression(child, frame);
    }
    return parts;
  });
  return operate('slice', object, ...bounds);
}

function operation(node: Syntax, frame: Frame): Node {
  const { children } = node;
  const right = expression(children.at(-1), frame);
  if (node.type === 'UnaryExpression') {
    const isNegative = children[0]?.text === '-' && right.kind === 'literal' && /^[1-9]\d*$/.test(right.value.text);
    return isNegative ? literal(`-${right.value.text}`, 'number') : operate('arithmetic', right);
  }
  const left = expression(children[0], frame);
  // In `a == b == c`, the right comparison is of b and c.
  if (isComparison(node) && [children[0], children.at(-1)].some(isComparison)) return operate('compare', left, right);
  return binary(
    children
      .slice(1, -1)
      .map((child) => child.text)
      .join(' '),
    left,
    right,
  );
}

function isComparison(node: Syntax | undefined): boolean {
  return node?.type === 'BinaryExpression' && ['CompareOp', 'in', 'not', 'is'].includes(node.children[1]?.type ?? '');
}

function isLogical({ type, children }: Syntax): boolean {
  if (type === 'UnaryExpression') return children[0]?.type === 'not';
  return type === 'BinaryExpression' && ['and', 'or'].includes(children[1]?.type ?? '');
}

/** The grammar lets `not` take in all that follows it, so the operators are grouped again here. */
function logical(node: Syntax, frame: Frame): Node {
  const flatten = (part: Syntax): Syntax[] => (isLogical(part) ? part.children.flatMap(flatten) : [part]);
  const negated = (run: Syntax[]): Node =>
    run.length > 1 ? operate('not', negated(run.slice(1))) : expression(run[0], frame);
  const chain = (operator: 'and' | 'or', operands: Node[]): Node =>
    operands.reduce((left, right) => ({ kind: 'either', operator, left, right }));
  const options = splitAt(flatten(node), 'or').map((option) => chain('and', splitAt(option, 'and').map(negated)));
  return chain('or', options);
}

/** A function that yields each element, called on the spot. A bare generator only runs once it is used. */
function comprehension(nodes: Syntax[], frame: Frame, lingers: boolean): Node {
  const own = newFrame();
  const clauses: Syntax[][] = [[]];
  for (const node of nodes.filter(({ type }) => type !== 'async')) {
    if (node.type === 'for' || node.type === 'if') clauses.push([]);
    clauses.at(-1)?.push(node);
  }
  const [head = [], ...rest] = clauses;
  const element: Item =
    head[1]?.type === ':'
      ? { value: { kind: 'list', items: [head[0], head[2]].map((part) => ({ value: expression(part, frame) })) } }
      : item(head, frame);
  // The first iterable is worked out outside, where the loop's variables do not hide others.
  const iterables = rest.map((clause) => awaited(expression(clause.at(-1), frame)));
  const body = rest.reduceRight<Node>(
    (within, clause, position) => {
      const operand = position === 0 ? name('(iterable)') : (iterables[position] as Node);
      if (clause[0]?.type === 'if') return { kind: 'if', test: operand, yes: within, no: block() };
      return { kind: 'loop', each: { target: target(clause.slice(1, -2), own), of: operand }, body: within };
    },
    { kind: 'yield', item: element },
  );
  const names = [...own.names, '(iterable)'];
  const parameters = [{ target: name('(iterable)') }];
  return callOf({ kind: 'function', parameters, names, body, yields: true, lingers }, iterables[0] as Node);
}
