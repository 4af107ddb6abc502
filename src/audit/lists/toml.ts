/** TOML, for the tools whose lists are written in it. */
import { parse, TomlError } from 'smol-toml';
import type { Span } from '../../host/rules/text';
import type { RuleList } from './list';

export type Table = Record<string, unknown>;

export function parseToml(text: string, list: RuleList): Table {
  try {
    return parse(text);
  } catch (error) {
    const { line, column } = error instanceof TomlError ? error : { line: 1, column: 1 };
    const offset = text.split('\n', line - 1).reduce((sum, { length }) => sum + length + 1, column - 1);
    list.problems.push({ offset, length: 1, message: `${(error as Error).message.split('\n')[0]}.` });
    return {};
  }
}

/** The parser keeps no positions, so they are found again in the text. Comments are passed over. */
export function spansOf(text: string, line: RegExp): Span[] {
  const everywhere = new RegExp(`(?<=^[ \\t]{0,40})(?:${line.source})`, 'gm');
  return [...text.matchAll(everywhere)].map((match) => ({ offset: match.index, length: match[0].length }));
}
