/** Builds what a program prints. Text is computed on first use, so a file is only read if the rest of the line needs it. */
import { type Stream, TOKEN, UNKNOWN } from './text';

export const A_TOKEN: Stream = { text: `${TOKEN}\n` };

/** A stream made from `inputs`: it carries their files, and their mark of having been downloaded. */
export function derived(inputs: Stream[], compute: () => string = () => UNKNOWN, someLines = false): Stream {
  const stream: Stream = new LazyStream(compute);
  const files = filesOf(inputs);
  if (files) stream.files = files;
  if (someLines) stream.someLines = true;
  if (inputs.some((input) => input.downloaded)) stream.downloaded = true;
  return stream;
}

/** A class, since a getter in an object literal makes the object slow. Spreading one loses its text. */
class LazyStream implements Stream {
  private computed?: string;

  constructor(private readonly compute: () => string) {}

  get text(): string {
    this.computed ??= this.compute();
    return this.computed;
  }
}

function filesOf(inputs: Stream[]): string[] | undefined {
  let all: string[] | undefined;
  let union: Set<string> | undefined;
  for (const { files } of inputs) {
    if (!files?.length || files === all) continue;
    if (all) union ??= new Set(all);
    all ??= files;
    if (union) for (const file of files) union.add(file);
  }
  return union ? [...union] : all;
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
  return text === '' ? [] : (text.endsWith('\n') ? text.slice(0, -1) : text).split('\n');
}

export function asLines(lines: string[], end = '\n'): string {
  return lines.map((line) => line + end).join('');
}
