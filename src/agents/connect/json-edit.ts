/**
 * Adds and removes one member of a JSON object or list, and leaves every other byte alone. jsonc-parser's own `modify`
 * reformats the neighbours, and takes their comments along when it removes one.
 */
import { createScanner, type Node } from 'jsonc-parser';

const endOf = ({ offset, length }: Node): number => offset + length;

/** `key` is for an object. */
export function append(text: string, container: Node, value: unknown, key?: string): string {
  const { step, newline } = layoutAt(text, container);
  const json = (key === undefined ? '' : `${JSON.stringify(key)}: `) + JSON.stringify(value, null, step);
  const member = `\n${json}`.replaceAll('\n', newline + step);

  const close = endOf(container) - 1;
  const at = text.slice(0, close).trimEnd().length;
  const last = container.children?.at(-1);
  if (!last) return text.slice(0, at) + member + (at === close ? newline : '') + text.slice(at);
  if (commaAfter(text, last) !== undefined) return `${text.slice(0, at)}${member},${text.slice(at)}`;
  return `${text.slice(0, endOf(last))},${text.slice(endOf(last), at)}${member}${text.slice(at)}`;
}

/** `member` is an item of a list, or a property of an object. */
export function remove(text: string, member: Node): string {
  const { children = [], offset: open = 0 } = member.parent ?? {};
  const previous = children[children.indexOf(member) - 1];
  const comma = commaAfter(text, member) ?? (previous && commaAfter(text, previous));
  const spaced = text.slice(0, member.offset).trimEnd().length;
  // The line break before it may be what ends a comment.
  const followsComment = /\/\/[^\n]*$/.test(text.slice(previous ? endOf(previous) : open, spaced));
  const from = followsComment && !/^,?[ \t]*\r?\n/.test(text.slice(endOf(member))) ? member.offset : spaced;
  const without = (start: number, end: number): string =>
    comma !== undefined && comma >= start && comma < end
      ? text.slice(start, comma) + text.slice(comma + 1, end)
      : text.slice(start, end);
  const [head, tail] = [without(0, from), without(endOf(member), text.length)];
  return head + (head.length === open + 1 ? tail.replace(/^\s+(?=[\]}])/, '') : tail);
}

export function replace(text: string, node: Node, value: unknown): string {
  const { step, newline } = layoutAt(text, node);
  const json = JSON.stringify(value, null, step).replaceAll('\n', newline);
  return text.slice(0, node.offset) + json + text.slice(endOf(node));
}

/** `newline` starts a line that is indented like the node's own. */
function layoutAt(text: string, { offset }: Node): { step: string; newline: string } {
  const indent = /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))?.[0];
  return { step: /^([ \t]+)"/m.exec(text)?.[1] ?? '  ', newline: (text.includes('\r\n') ? '\r\n' : '\n') + indent };
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}
