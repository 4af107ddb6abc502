/** Python's string literals, f-strings included. */
import { UNKNOWN } from '../../../shell/text';
import { character } from '../core/texts';
import { block, literal, type Node, operate } from '../core/tree';
import type { Syntax } from './nodes';

const SIMPLE: Record<string, string> = { '\n': '', a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };
const ESCAPE = /\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[0-7]{1,3}|N\{[^}]*\}|.)/gs;

export function stringOf(node: Syntax, expressions: (nodes: Syntax[]) => Node): Node {
  const [opening = '', prefix = '', quote = ''] = /^(\w*)("""|'''|"|')/.exec(node.text) ?? [];
  const isBytes = /b/i.test(prefix);
  const decode = (from: number, to: number): string => {
    const raw = node.text.slice(from, to);
    const plain = node.type === 'FormatString' ? raw.replace(/\{\{|\}\}/g, (pair) => pair.slice(1)) : raw;
    return /r/i.test(prefix) ? plain : plain.replace(ESCAPE, (whole, code: string) => unescaped(whole, code, isBytes));
  };
  const end = node.text.length - quote.length;
  if (node.type === 'String') return literal(decode(opening.length, end), isBytes ? 'data' : 'string');

  const parts: Node[] = [];
  let position = opening.length;
  for (const field of node.children.filter((child) => child.type === 'FormatReplacement')) {
    parts.push(literal(decode(position, field.from - node.from)), replacement(field, expressions));
    position = field.to - node.from;
  }
  return operate('concatenate', ...parts, literal(decode(position, end)));
}

function replacement(field: Syntax, expressions: (nodes: Syntax[]) => Node): Node {
  const isOption = (child: Syntax): boolean => /^Format(SelfDoc|Conversion|Spec)$/.test(child.type);
  const options = field.children.filter(isOption);
  const value = expressions(field.children.filter((child) => !isOption(child) && !['{', '}'].includes(child.type)));
  if (options.length === 0) return value;
  const nested = options.flatMap((option) => option.children.filter((child) => child.type === 'FormatReplacement'));
  const isNumeric = options.length === 1 && /^:0?\d*(\.\d+)?[dfx]$/.test(options[0]?.text ?? '');
  const formatted = operate(isNumeric ? 'number' : 'look', value);
  return block(...nested.map((child) => replacement(child, expressions)), formatted);
}

function unescaped(whole: string, code: string, isBytes: boolean): string {
  if (/^[0-7]/.test(code)) return character(Number.parseInt(code, 8) & (isBytes ? 0xff : 0x1ff));
  if (code.length === 1) return SIMPLE[code] ?? ('\\\'"'.includes(code) ? code : whole);
  if (isBytes && !code.startsWith('x')) return whole;
  if (!/^[xuUN]/.test(code)) return whole;
  return code.startsWith('N') ? UNKNOWN : character(Number.parseInt(code.slice(1), 16));
}
