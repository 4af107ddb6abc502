/** Helpers over the syntax tree of @lezer/python, whose nodes list their children flat, punctuation included. */
import type { Tree } from '@lezer/common';
import { LIMITS } from '../../../model/limits';
import { Unreadable } from '../core/tree';

export interface Syntax {
  type: string;
  text: string;
  from: number;
  to: number;
  children: Syntax[];
}

export function syntaxOf(tree: Tree, source: string): Syntax {
  const cursor = tree.cursor();
  const read = (depth: number): Syntax => {
    const { name: type, from, to } = cursor;
    if (depth > LIMITS.nesting) throw new Unreadable('is nested too deeply to check');
    const children: Syntax[] = [];
    if (cursor.firstChild()) {
      do {
        // The grammar lacks the bare `yield`, and marks the missing operand.
        const isBareYield = cursor.from === cursor.to && children.length === 1 && children[0]?.type === 'yield';
        if (cursor.type.isError && !isBareYield) throw syntaxError(source, cursor.from);
        if (cursor.name !== 'Comment' && !cursor.type.isError) children.push(read(depth + 1));
      } while (cursor.nextSibling());
      cursor.parent();
    }
    return { type, text: source.slice(from, to), from, to, children };
  };
  return read(0);
}

function syntaxError(source: string, offset: number): Unreadable {
  return new Unreadable(`cannot be read at line ${source.slice(0, offset).split('\n').length}`);
}

export function unsupported(node: Syntax | undefined): never {
  throw new Unreadable(`uses syntax that is not understood: ${node?.text.slice(0, 40) ?? ''}`);
}

/** The runs of nodes between separators. A trailing separator leaves no empty run. */
export function splitAt(nodes: Syntax[], separator: string): Syntax[][] {
  const runs: Syntax[][] = [[]];
  for (const node of nodes) {
    if (node.type === separator) runs.push([]);
    else runs.at(-1)?.push(node);
  }
  return runs.filter((run) => run.length > 0);
}

/** The children between a node's brackets. */
export function inner(node: Syntax): Syntax[] {
  return node.children.slice(1, -1);
}

export function childOfType(node: Syntax, type: string): Syntax | undefined {
  return node.children.find((child) => child.type === type);
}

/** Python reads `ｅｖａｌ` as `eval`. */
export function identifier(node: Syntax | undefined): string {
  return node?.type === 'VariableName' || node?.type === 'PropertyName'
    ? node.text.normalize('NFKC')
    : unsupported(node);
}
