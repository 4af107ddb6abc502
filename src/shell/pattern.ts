/** Shell wildcards, matched without regular expressions so that no pattern can stall. A backslash escapes. */

type Element = '*' | ((char: string) => boolean);

const CLASSES: Record<string, RegExp> = {
  alnum: /[\p{L}\d]/u,
  alpha: /\p{L}/u,
  blank: /[ \t]/,
  digit: /\d/,
  lower: /\p{Ll}/u,
  punct: /[!-/:-@[-`{-~]/,
  space: /\s/,
  upper: /\p{Lu}/u,
  xdigit: /[\da-f]/i,
};

export function escapePattern(text: string): string {
  return text.replace(/[\\*?[\]]/g, '\\$&');
}

export function unescapePattern(pattern: string): string {
  return pattern.replace(/\\(.)/gs, '$1');
}

export function hasWildcard(pattern: string): boolean {
  const bare = pattern.replace(/\\./gs, '_');
  return /[*?]/.test(bare) || (bare.includes('[') && bare.lastIndexOf(']') > bare.indexOf('[') + 1);
}

export function matcherFor(pattern: string): (text: string) => boolean {
  // The commonest by far, and tried on every file of a tree.
  const ending = /^\*([\w.-]+)$/.exec(pattern)?.[1];
  if (ending) return (text) => text.endsWith(ending);
  const elements = compile([...pattern]);
  return (text) => matches(elements, [...text]);
}

function compile(chars: string[]): Element[] {
  const elements: Element[] = [];
  const lastClose = chars.lastIndexOf(']');
  for (let at = 0; at < chars.length; at++) {
    const char = chars[at];
    const end = char === '[' && at < lastClose ? bracketEnd(chars, at) : -1;
    if (char === '*') elements.push('*');
    else if (char === '?') elements.push(() => true);
    else if (end > 0) {
      elements.push(bracket(chars.slice(at + 1, end).join('')));
      at = end;
    } else {
      const literal = char === '\\' ? (chars[++at] ?? char) : char;
      elements.push((other) => other === literal);
    }
  }
  return elements;
}

function bracketEnd(chars: string[], start: number): number {
  const first = start + (chars[start + 1] === '!' || chars[start + 1] === '^' ? 2 : 1);
  let inClass = false;
  for (let at = first; at < chars.length; at++) {
    if (chars[at] === '\\') at++;
    else if (chars[at] === '[' && chars[at + 1] === ':') inClass = true;
    else if (chars[at] === ']' && inClass) inClass = false;
    else if (chars[at] === ']' && at > first) return at;
  }
  return -1;
}

function bracket(body: string): (char: string) => boolean {
  const negated = /^[!^]/.test(body);
  const members = [...body.slice(negated ? 1 : 0).matchAll(/\[:(\w+):\]|\\?(.)(?:-\\?(.))?/gsu)];
  return (char) =>
    negated !==
    members.some(([, name, from = '', to = from]) =>
      name ? (CLASSES[name]?.test(char) ?? !negated) : char >= from && char <= to,
    );
}

function matches(elements: Element[], chars: string[]): boolean {
  let element = 0;
  let star = -1;
  let resume = 0;
  for (let at = 0; at < chars.length; ) {
    const current = elements[element];
    if (current === '*') {
      star = element++;
      resume = at;
    } else if (current?.(chars[at] as string)) {
      element++;
      at++;
    } else if (star < 0) return false;
    else {
      element = star + 1;
      at = ++resume;
    }
  }
  return elements.slice(element).every((rest) => rest === '*');
}
