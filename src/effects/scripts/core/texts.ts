/** Working out strings and paths. What cannot be worked out exactly becomes unknown. */
import { posix } from 'node:path';
import { isKnown, isWild, SECRET, SOME_PATH, TOKEN, UNKNOWN } from '../../../shell/text';
import type { Model } from './library';
import type { Reader } from './reader';
import type { Site } from './site';
import {
  type Atom,
  BOOLEAN,
  boolean,
  data,
  isOfType,
  join,
  joinAll,
  knownInteger,
  MAX_ALTERNATIVES,
  NUMBER,
  onlyList,
  sourcesOf,
  type Text,
  text,
  textsOf,
  type Value,
} from './value';

/** A report that is built up in branches and loops could be any of thousands of texts, none of them wholly known. */
const MAX_PARTLY_KNOWN = 16;

/** The value as text. A structure may print as anything. */
function asTexts(reader: Reader, value: Value): Text[] {
  const others = value.filter((atom) => atom.kind !== 'text');
  const shown = others.length > 0 || (value.length === 0 && !reader.escapes.isEarly) ? reader.escapes.look(others) : [];
  return textsOf([...value, ...shown]);
}

/** Applies `compute` to each combination of the values' texts. It returns undefined for a result that is not known. */
export function combine(
  reader: Reader,
  values: Value[],
  compute: (...texts: string[]) => string | undefined,
  type: Text['type'] = 'string',
): Value {
  const choices = values.map((value) => asTexts(reader, value));
  const count = choices.reduce((product, texts) => product * texts.length, 1);
  if (count > MAX_ALTERNATIVES) return data(sourcesOf(choices.flat()));
  reader.variables.spend(count * choices.length);
  const results: Value[] = [];
  for (let combination = 0; combination < count; combination++) {
    const row = rowOf(choices, combination);
    const result = compute(...row.map((atom) => atom.text));
    reader.variables.spend((result?.length ?? 0) >> 10);
    const isPlain = result !== undefined && !/^\uFDD0+$/.test(result);
    results.push(isPlain ? [text(result, type, sourcesOf(row))] : data(sourcesOf(row)));
  }
  return joinAll(count > MAX_PARTLY_KNOWN ? results.map((result) => result.map(knownStart)) : results);
}

/** One text from each list. The last list turns fastest. */
function rowOf(choices: Text[][], combination: number): Text[] {
  const row = new Array<Text>(choices.length);
  for (let at = choices.length - 1, rest = combination; at >= 0; at--) {
    const texts = choices[at] as Text[];
    row[at] = texts[rest % texts.length] as Text;
    rest = Math.floor(rest / texts.length);
  }
  return row;
}

/** What follows an unknown part is dropped. The start is what names a folder, a host or a program. */
function knownStart(atom: Atom): Atom {
  if (atom.kind !== 'text' || atom.text.includes(SECRET)) return atom;
  const end = atom.text.indexOf(UNKNOWN) + 1;
  return end === 0 || end === atom.text.length ? atom : text(atom.text.slice(0, end), atom.type, atom.sources);
}

export function concatenate(reader: Reader, values: Value[]): Value {
  return combine(reader, values, (...parts) => parts.join(''));
}

/** Lets a computation see only texts that are wholly known. */
export function ifKnown(compute: (...texts: string[]) => string | undefined): typeof compute {
  return (...texts) => (texts.every(isKnown) ? compute(...texts) : undefined);
}

/** Lets a computation see only a path whose slashes are all known. */
export function ifShaped(
  compute: (path: string, ...rest: string[]) => string | undefined,
): (...texts: string[]) => string | undefined {
  return (path = UNKNOWN, ...rest) =>
    isWild(path) || path.includes(SOME_PATH) || path.includes('\\') ? undefined : compute(path, ...rest);
}

/** A method with exactly `count` arguments, computed from its text and theirs. With any other number it is unknown. */
export function textMethod(count: number, compute: (...texts: string[]) => string | undefined): Model {
  return (site) => {
    const args = site.given.args;
    const isPlain = site.count === count && !site.given.named && args.every((arg) => isOfType(arg, 'string', 'data'));
    if (!isPlain) return site.shown();
    return combine(site.reader, [site.self, ...site.from(0).items], compute);
  };
}

/** Trimming leaves a placeholder for a name as it is, and an unknown text unknown. */
export const trim = textMethod(0, (content) =>
  /^[\x20-\x7e\n\t\uFDD1-\uFDD3]*$/.test(content) ? content.trim() : undefined,
);

/** A question about strings. It is answered only if all of them are known. */
export function ask(left: Value, right: Value, question: (left: string, right: string) => boolean): Value {
  const [lefts, rights] = [left, right].map((value) => (isOfType(value, 'string') ? textsOf(value) : []));
  const count = (lefts?.length ?? 0) * (rights?.length ?? 0);
  if (!lefts || !rights || count === 0 || count > MAX_ALTERNATIVES) return BOOLEAN;
  if (![...lefts, ...rights].every((atom) => isKnown(atom.text))) return BOOLEAN;
  return joinAll(lefts.flatMap((a) => rights.map((b) => boolean(question(a.text, b.text)))));
}

/** True if the question holds for one of the elements of a list that is wholly known. */
export function askAny(left: Value, options: Value, question: (left: string, right: string) => boolean): Value {
  const list = onlyList(options);
  if (!list || list.rest.value.length > 0) return BOOLEAN;
  const answers = list.items.map((item) => ask(left, item, question));
  if (answers.some((answer) => isOfType(answer, 'true'))) return boolean(true);
  return answers.every((answer) => isOfType(answer, 'false')) ? boolean(false) : BOOLEAN;
}

export function textQuestion(question: (content: string, part: string) => boolean): Model {
  return (site) => {
    const part = site.arg(0);
    const answer = onlyList(part) ? askAny(site.self, part, question) : ask(site.self, part, question);
    return site.count === 1 ? answer : BOOLEAN;
  };
}

/** `a + b`: a sum, or the two joined. */
export const plus: Model = (site) => {
  const [left, right] = [site.arg(0), site.arg(1)];
  if (isOfType(left, 'number') && isOfType(right, 'number')) return NUMBER;
  const isText = (value: Value): boolean => isOfType(value, 'string');
  const joined = concatenate(site.reader, [left, right]);
  return isText(left) || isText(right)
    ? joined
    : textsOf(joined).map((atom) =>
        isWild(atom.text) ? text(atom.text, 'data', atom.sources) : text(UNKNOWN, 'data', atom.sources),
      );
};

/** Arithmetic on anything but numbers may repeat or combine structures. */
export const arithmetic: Model = (site) => {
  const operands = site.from(0).items;
  return operands.every((value) => isOfType(value, 'number')) ? NUMBER : site.reader.escapes.absorb(operands.flat());
};

export function joinedBy(site: Site, parts: Value, separator: Value): Value {
  const list = onlyList(parts);
  if (!list || list.rest.value.length > 0) return site.reader.escapes.look(join(parts, separator));
  return concatenate(
    site.reader,
    list.items.flatMap((item, position) => (position > 0 ? [separator, item] : [item])),
  );
}

export function splitBy(site: Site, split: (content: string) => string[], whole = site.self): Value {
  const texts = textsOf(whole);
  const isExact = texts.length <= 16 && texts.every((atom) => isKnown(atom.text) && atom.text.length < 10_000);
  if (!isExact) return site.shown();
  return texts.flatMap((atom) => site.list(split(atom.text).map((part) => [text(part, 'string', atom.sources)])));
}

/** A slice of a string or a list. A bound that is left out is empty or none. */
export function slice(site: Site, whole: Value, from: Value, to: Value): Value {
  const [start, end] = [from, to].map((bound) =>
    bound.length === 0 || isOfType(bound, 'none') ? undefined : (knownInteger(bound) ?? Number.NaN),
  );
  const isCounted = !Number.isNaN(start) && !Number.isNaN(end);
  return joinAll(
    whole.map((atom) => {
      if (atom.kind === 'list') {
        const isExact = isCounted && atom.rest.value.length === 0;
        return isExact ? site.list(atom.items.slice(start, end)) : site.list([], site.elements([atom]));
      }
      const isPlain = isCounted && atom.kind === 'text' && atom.type === 'string' && /^[\0-\x7f]*$/.test(atom.text);
      return isPlain ? [text(atom.text.slice(start, end), 'string', atom.sources)] : site.reader.escapes.absorb([atom]);
    }),
  );
}

/** The positional arguments from a position on, with one unknown for any that cannot be counted. */
export function segments(site: Site, position = 0): Value[] {
  const { items, rest } = site.from(position);
  return rest.value.length > 0 ? [...items, site.reader.escapes.look(rest.value)] : items;
}

/** Joins paths as Python does, and as resolving does: an absolute part starts afresh. */
export function appendPaths(...parts: string[]): string {
  return parts.reduce((path, part) => {
    if (path === '' || /^(\/|[A-Za-z]:[\\/])/.test(part)) return part;
    return path.endsWith('/') ? path + part : `${path}/${part}`;
  }, '');
}

/** Removes `..` by its letters alone, as libraries do. It could climb out of a part that is not known. */
export function normalise(path: string): string {
  return isKnown(path.replace(/[\uFDD2\uFDD3]/g, '')) ? posix.normalize(path) : path;
}

export function absolutePath(site: Site, path: Value, type: Text['type'], followsLinks = false): Value {
  const sources = sourcesOf(path);
  return site.world.absolute(path).map((word) => {
    const real = followsLinks ? (site.world.call.resolve(word) ?? word) : normalise(word);
    return text(real.replace(/(?<=[^:])\/$/, ''), type, sources);
  });
}

export function home(reader: Reader): Value {
  return reader.members.field(reader.world.environment, 'HOME');
}

export function temp(reader: Reader): Value {
  const { environment, call } = reader.world;
  const moved = environment.fields.has('TMPDIR') || call.env('TMPDIR') !== undefined;
  return moved ? reader.members.field(environment, 'TMPDIR') : [text(call.scope.temp[0] ?? UNKNOWN)];
}

/** A date, a hash or the like. */
export const A_NAME: Value = [text(TOKEN)];

/** An escape could spell a placeholder, and so pass for something that it is not. */
export function character(code: number): string {
  const isValid = code <= 0x10ffff && isKnown(String.fromCodePoint(code));
  return isValid ? String.fromCodePoint(code) : UNKNOWN;
}

/** The same for a whole literal, given how it is written. */
export function withoutPlaceholders(content: string, written: string): string {
  return /\\u\{?0*fdd/i.test(written) ? UNKNOWN : content;
}
