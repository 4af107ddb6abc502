/** Translates everyday text of the Windows command interpreter into bash that does the same. */
import { quote } from '../../../shell/text';
import { isCredentialName } from '../../../shell/variables';
import type { Call } from '../../call';
import { Scanner } from '../core/scanner';
import { Unreadable } from '../core/tree';
import { commandAsBash, pathWord } from './commands';

const SPACE = /[ \t]*/y;
const BLANK = /[ \t\n]*/y;
/** Loosest first, each with its spelling in bash. */
const OPERATORS: [RegExp, string][] = [
  [/&(?!&)/y, '\n'],
  [/\|\|/y, ' || '],
  [/&&/y, ' && '],
  [/\|(?!\|)/y, ' | '],
];
const REDIRECTION = /((?<=^|[\s)"])\d)?(>>?|<)(&\d)?/y;

export function cmdAsBash(source: string, call: Call): string {
  const text = source.replace(/\r\n/g, '\n').replace(/^[ \t@]*(rem\b|::)[^\n^%]*$/gim, '');
  const scanner = new Scanner(expanded(text, call), SPACE, BLANK);
  const body = lines(scanner, call, false);
  return scanner.next === '' ? body : scanner.fail();
}

/** Variables are filled in before the line is read, so their values are syntax too. */
function expanded(text: string, call: Call): string {
  return text.replace(/%(\w+)%|%(?=[\w~*]|[^\n]*%)/g, (found, written?: string) => {
    const name = written?.toUpperCase() ?? '';
    const isPlain = name !== '' && !isCredentialName(name) && !new RegExp(`\\b${name}=`, 'i').test(text);
    const value = isPlain ? (call.env(name) ?? call.facts.variable(name)) : undefined;
    if (value === undefined) throw new Unreadable(`uses ${found}, whose value is not known`);
    return value;
  });
}

function lines(scanner: Scanner, call: Call, inGroup: boolean): string {
  const all: string[] = [];
  while (!scanner.blank().peek(/\)|$/y)) all.push(level(scanner, call, inGroup, 0));
  return all.join('\n') || 'true';
}

function level(scanner: Scanner, call: Call, inGroup: boolean, depth: number): string {
  const [operator, spelling] = OPERATORS[depth] ?? [];
  if (!operator) return command(scanner, call, inGroup);
  const parts = [level(scanner, call, inGroup, depth + 1)];
  while (scanner.space().match(operator)) parts.push(level(scanner, call, inGroup, depth + 1));
  return parts.length === 1 ? (parts[0] as string) : `{ ${parts.join(spelling)}\n}`;
}

function command(scanner: Scanner, call: Call, inGroup: boolean): string {
  scanner.match(/[ \t@]*/y);
  const group = scanner.eat('(') && scanner.nested(() => lines(scanner, call, true));
  if (group) scanner.expect(')');
  const redirections: string[] = [];
  let text = '';
  while (!scanner.peek(inGroup ? /[\n&|)]|$/y : /[\n&|]|$/y)) {
    const [found, stream = '', operator, other] = scanner.match(REDIRECTION) ?? [];
    if (found) {
      const file = other
        ? undefined
        : (scanner.space().match(/(?:"[^"\n]*"|[^\s"^&|<>(),;=*?])+/y) ?? scanner.fail())[0];
      if (file && scanner.peek(/["^*?(]/y)) scanner.fail();
      redirections.push(`${stream}${operator}${other ?? ` ${pathWord(file as string, call)}`}`);
    } else text += (scanner.match(/"[^"\n]*"|\^[^"\n]|[^"^]/y) ?? scanner.fail())[0].replace(/^\^/, '');
  }
  if (group ? text.trim() !== '' : text.trim() === '') throw new Unreadable(`cannot be read at ${quote(text)}`);
  return [group ? `{ ${group}\n}` : `{ ${commandAsBash(text.trim(), call)}\n}`, ...redirections].join(' ');
}
