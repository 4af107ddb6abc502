/** Builds what a program prints. Text is computed on first use, so a file is only read if the rest of the line needs it. */
import { type Stream, TOKEN, UNKNOWN } from './text';

export const A_TOKEN: Stream = { text: `${TOKEN}\n` };

/** A stream made from `inputs`: it carries their files, and their mark of having been downloaded. */
export function derived(inputs: Stream[], compute: () => string = () => UNKNOWN, someLines = false): Stream {
  let text: string | undefined;
  const stream: Stream = {
    get text(): string {
      text ??= compute();
      return text;
    },
  };
  const files = [...new Set(inputs.flatMap((input) => input.files ?? []))];
  if (files.length > 0) stream.files = files;
  if (someLines) stream.someLines = true;
  if (inputs.some((input) => input.downloaded)) stream.downloaded = true;
  return stream;
}

/** The inputs, one after another. */
export function joined(inputs: Stream[]): Stream {
  const isPartial = inputs.some((input) => input.someLines);
  return derived(inputs, () => inputs.map((input) => input.text).join(''), isPartial);
}

/** Some of the inputs' lines, in any order. */
export function someLinesOf(inputs: Stream[]): Stream {
  return derived(inputs, () => asLines(inputs.flatMap((input) => linesOf(input.text))), true);
}

export function linesOf(text: string): string[] {
  return text === '' ? [] : text.replace(/\n$/, '').split('\n');
}

export function asLines(lines: string[], end = '\n'): string {
  return lines.map((line) => line + end).join('');
}
