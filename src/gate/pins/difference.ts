/** How something differs from its pin. */
import { structuredPatch } from 'diff';
import type { Part, Pin } from './pin';

/** Past this many changed lines, a part is shown as replaced whole. */
const MOST_EDITS = 1000;
const SHOWN_LENGTH = 300_000;

export interface PartChange {
  name: string;
  before?: Part;
  after?: Part;
}

export function changedParts(pinned: Pin | undefined, now: Pin): PartChange[] {
  const before = new Map(pinned?.parts.map((part) => [part.name, part]));
  const names = new Set(now.parts.map(({ name }) => name));
  const gone = now.piecemeal ? [] : [...before.values()].filter(({ name }) => !names.has(name));
  return [
    ...now.parts.map((after) => ({ name: after.name, before: before.get(after.name), after })),
    ...gone.map((part) => ({ name: part.name, before: part, after: undefined })),
  ].filter(({ before, after }) => before?.hash !== after?.hash);
}

/** Every line of a part starts with a sign or a space, so no text can pass for a heading. */
export function differenceOf(changes: PartChange[]): string {
  const text = changes.flatMap((change) => [`${change.name.replaceAll('\n', '\\n')}:`, ...linesOf(change)]).join('\n');
  const left = text.length - SHOWN_LENGTH;
  return left > 0 ? `${text.slice(0, SHOWN_LENGTH)}\n… and ${left} more characters, which are not shown.` : text;
}

function linesOf({ before, after }: PartChange): string[] {
  const whole = (sign: string, part?: Part): string[] =>
    part
      ? part.text
          .replace(/\n$/, '')
          .split('\n')
          .map((line) => sign + line)
      : [];
  if (!before || !after) return [...whole('-', before), ...whole('+', after)];
  if (before.text === after.text) return ['(The change is in a secret, which is not shown.)', ...whole(' ', after)];
  const patch = structuredPatch('', '', `${before.text}\n`, `${after.text}\n`, '', '', {
    context: 2,
    maxEditLength: MOST_EDITS,
  });
  return (
    patch?.hunks.flatMap(({ lines }, index) => (index > 0 ? ['⋯', ...lines] : lines)) ?? [
      ...whole('-', before),
      ...whole('+', after),
    ]
  );
}
