/** Remarks as `scopegate lint --json` gives them: with lines and columns, and each fix as an edit of the text. */
import { withRules } from '../../host/rules/edit';
import { positionOf, type Span } from '../../host/rules/text';
import type { Fix, Remark } from './remark';

/** Lines and columns count from 1, and the end is just past the last character. */
export interface Range {
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

export interface LintFinding extends Range, Pick<Remark, 'code' | 'severity' | 'message' | 'proof'> {
  file: string;
  /** The rule that it blames, as the file spells it. */
  rule?: string;
  fixes: (Range & { title: string; text: string })[];
}

export interface LintReport {
  files: { file: string; tool: string; rules: number }[];
  findings: LintFinding[];
  hints: LintFinding[];
}

export function findingOf(
  { code, severity, message, span, entry, proof, fixes }: Remark,
  file: string,
  text: string,
): LintFinding {
  const edits = fixes.flatMap((fix) => {
    const edit = editFor(fix, text);
    return edit ? [{ title: fix.title, ...rangeOf(edit, text), text: edit.text }] : [];
  });
  return { file, ...rangeOf(span, text), code, severity, message, rule: entry?.written, proof, fixes: edits };
}

function rangeOf({ offset, length }: Span, text: string): Range {
  const end = positionOf(text, offset + length);
  return { ...positionOf(text, offset), endLine: end.line, endColumn: end.column };
}

function editFor(fix: Fix, text: string): (Span & { text: string }) | undefined {
  if ('replace' in fix) return { ...fix.replace, text: fix.text };
  if ('remove' in fix) return removalOf(fix.remove, text);
  try {
    return { offset: 0, length: text.length, text: withRules(text, [fix.add]) };
  } catch {
    // The file is broken elsewhere, which has a finding of its own.
    return undefined;
  }
}

/** Takes one comma with the item, and its line if nothing else is on it. */
function removalOf({ offset, length }: Span, text: string): Span & { text: string } {
  const before = text.slice(0, offset);
  const after = text.slice(offset + length);
  if (before.trimEnd().endsWith(':')) return { offset, length, text: '[]' };
  const comma = /^\s*,[ \t]*/.exec(after)?.[0];
  if (comma === undefined) {
    const earlier = before.trimEnd().endsWith(',') ? before.trimEnd().length - 1 : offset;
    return { offset: earlier, length: offset + length - earlier, text: '' };
  }
  const lineBreak = /^\r?\n/.exec(after.slice(comma.length))?.[0];
  const lineStart = before.lastIndexOf('\n') + 1;
  const start = lineBreak && before.slice(lineStart).trim() === '' ? lineStart : offset;
  return {
    offset: start,
    length: offset - start + length + comma.length + (start < offset && lineBreak ? lineBreak.length : 0),
    text: '',
  };
}
