/** PowerShell's strings, bare words and variables. It takes typographic quotes for plain ones. */

import type { Scanner } from '../../core/scanner';
import { character } from '../../core/texts';
import { literal, type Node, name, operate, Unreadable } from '../../core/tree';
import { subexpression } from './expressions';

const ESCAPES: Record<string, string> = {
  0: '\0',
  a: '\x07',
  b: '\b',
  e: '\x1b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
};
/** Variables that a script cannot give a value that lasts. */
const CONSTANTS = /^\$(null|true|false|matches|psscriptroot|pscommandpath|home|pwd|pid|lastexitcode|\?)$/;

/** The name after a `$`, with its drive or scope: `env:PATH` */
export function variableName(scanner: Scanner): string | undefined {
  const found = scanner.match(
    /\$(?:\{([^}`]+)\}|((?:[\p{L}\p{Nd}_][\p{L}\p{Nd}_?]*:(?!:))?[\p{L}\p{Nd}_][\p{L}\p{Nd}_?]*|[?$^]))/uy,
  );
  return found?.[1] ?? found?.[2];
}

export function variable(scanner: Scanner): Node | undefined {
  const written = variableName(scanner);
  if (written === undefined) return undefined;
  const [, drive = '', bare = written] = /^([^:]*):(.*)$/s.exec(written) ?? [];
  if (/^env$/i.test(drive)) {
    return {
      kind: 'index',
      object: { kind: 'builtin', name: '(environment)' },
      key: operate('variable', literal(bare)),
    };
  }
  // `${C:\file}` is that file's content, and in a function `$script:x` is not `$x`.
  const isOwnScope = /^(local|private)$/i.test(drive) || (/^(script|global)$/i.test(drive) && scanner.blocks === 0);
  if (written !== bare && !isOwnScope) throw new Unreadable(`uses $${written}, which is not understood`);
  const key = `$${bare.toLowerCase()}`.replace(/^\$psitem$/, () => '$_');
  return CONSTANTS.test(key) ? { kind: 'builtin', name: key } : name(key);
}

export function quoted(scanner: Scanner): Node {
  if (scanner.match(/@'[ \t]*(?=\n)/y)) {
    return literal((scanner.match(/([\s\S]*?)\n['‘-‛]@/y) ?? scanner.fail())[1]?.slice(1) ?? '');
  }
  if (scanner.match(/@"[ \t]*\n/y)) {
    return scanner.match(/["“-„]@/y) ? literal('') : joined(expandable(scanner, /\n["“-„]@/y, /[^$`\n]+|[^`]/y));
  }
  return joined(quotedParts(scanner));
}

function quotedParts(scanner: Scanner): Node[] {
  if (scanner.eat('"')) return expandable(scanner, /["“-„](?!["“-„])/y, /[^$`"“-„]+|["“-„](["“-„])|\$/y);
  const start = scanner.position + 1;
  if (!scanner.eat("'")) scanner.fail();
  while (scanner.match(/[^'‘-‛]+|['‘-‛]{2}/y));
  if (!scanner.match(/['‘-‛]/y)) scanner.fail();
  return [literal(scanner.source.slice(start, scanner.position - 1).replace(/['‘-‛](['‘-‛])/g, '$1'))];
}

/** Text with variables and subexpressions in it, up to and including `end`. */
function expandable(scanner: Scanner, end: RegExp, plain: RegExp): Node[] {
  const parts: Node[] = [];
  while (!scanner.match(end)) {
    const special = expansion(scanner);
    const found = special ? undefined : (scanner.match(plain) ?? scanner.fail());
    parts.push(special ?? literal(found?.[1] ?? found?.[0] ?? ''));
  }
  return parts;
}

function expansion(scanner: Scanner): Node | undefined {
  const [, code, letter] = scanner.match(/`(?:u\{([\da-f]{1,6})\}|([\s\S]))/iy) ?? [];
  if (code !== undefined) return literal(character(Number.parseInt(code, 16)));
  if (letter !== undefined) return literal(ESCAPES[letter] ?? letter);
  if (scanner.peek(/\$\(/y)) return subexpression(scanner);
  return variable(scanner) ?? (scanner.peek(/\$\{/y) ? scanner.fail() : undefined);
}

/** A word with no quotes around it, though it may have some inside. */
export function bareWord(scanner: Scanner): Node {
  const parts: Node[] = [];
  if (scanner.peek(/[@–—―]/y)) scanner.fail();
  while (!scanner.peek(/[ \t\n;|&(){},]|$/y)) {
    if (scanner.peek(/['"]/y)) parts.push(...quotedParts(scanner));
    else
      parts.push(
        expansion(scanner) ?? literal((scanner.match(/[^\s\x85\0;|&(){},$`'"<>‘-„]+|\$/y) ?? scanner.fail())[0]),
      );
  }
  return parts.length > 0 ? joined(parts) : scanner.fail();
}

function joined(parts: Node[]): Node {
  const texts = parts.flatMap((part) => (part.kind === 'literal' ? [part.value.text] : []));
  return texts.length === parts.length ? literal(texts.join('')) : operate('concatenate', ...parts);
}
