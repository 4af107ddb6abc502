/** How PowerShell turns one kind of value into another, and names files. */

import { Minimatch } from 'minimatch';
import { withHome } from '../../../model/paths';
import { isKnown, UNKNOWN } from '../../../shell/text';
import { fromWindows } from '../../windows-paths';
import { lookUp } from '../core/evaluator';
import { expandGlob, listed } from '../core/listing';
import type { Site } from '../core/site';
import { concatenate } from '../core/texts';
import { type Closure, DATA, joinAll, NONE, onlyList, type Text, text, textsOf, type Value } from '../core/value';
import type { Scope } from '../core/variables';

/** The elements in order, if their number is known. A single value is a list of one. */
export function itemsOf(value: Value): Value[] | undefined {
  const list = onlyList(value);
  if (list) return list.rest.value.length === 0 ? list.items : undefined;
  return value.some((atom) => atom.kind === 'list') ? undefined : [value];
}

/** As text: nothing is empty, and a list of one is its element. */
export function stringOf(site: Site, value: Value): Value {
  return joinAll(
    value.map((atom): Value => {
      if (atom.kind === 'text') return atom.type === 'none' ? [text('')] : [atom];
      const items = atom.kind === 'list' ? itemsOf([atom]) : undefined;
      const isPlain = items !== undefined && items.length <= 1 && items.flat().every((item) => item.kind === 'text');
      return isPlain ? stringOf(site, items[0] ?? NONE) : site.reader.escapes.look([atom]);
    }),
  );
}

export function concatenated(site: Site, values: Value[]): Value {
  return concatenate(
    site.reader,
    values.map((value) => stringOf(site, value)),
  );
}

export function matchesWildcard(content: string, pattern: string): boolean | undefined {
  if (!isKnown(content + pattern) || /[[`\\/]/.test(pattern) || pattern.split('*').length > 5) return undefined;
  const options = { nocase: true, dot: true, nobrace: true, noext: true, nocomment: true, nonegate: true };
  return /^\.{0,2}$/.test(content) ? undefined : new Minimatch(pattern, options).match(content.replace(/[\\/]/g, '_'));
}

/** `Env:`, `HKLM:` and the like, in lower case. Undefined for a file's path. */
export function driveOf(word: string): string | undefined {
  return (
    /^([\w.\\]{2,}):/
      .exec(word)?.[1]
      ?.toLowerCase()
      .replace(/^.*\\.*$/, '') || (word.includes('::') ? 'provider' : undefined)
  );
}

/** A path as cmdlets read it on every system: either slash will do, and `~` is the home. */
export function spelled(site: Site, word: string): string {
  const { scope } = site.world.call;
  if (driveOf(word) !== undefined) return UNKNOWN;
  return fromWindows(withHome(word, scope.home), scope);
}

export function literalPaths(site: Site, value: Value): Text[] {
  const texts = textsOf(
    stringOf(
      site,
      site.elements(value).filter((atom) => atom.kind !== 'text' || atom.type !== 'none'),
    ),
  );
  return texts
    .filter((atom) => atom.text !== '')
    .map((atom) => text(spelled(site, atom.text), atom.type, atom.sources));
}

/** With wildcards expanded. What a listing gave is already a file, whatever its name. */
export function expandedPaths(site: Site, value: Value): Text[] {
  return literalPaths(site, value).flatMap((atom) => {
    if (atom.type === 'path' || !/[*?[]/.test(atom.text)) return [atom];
    if (atom.text.includes('`')) return [text(UNKNOWN)];
    return expandGlob(site.reader, atom.text, { dot: true, ignoreCase: true }).map((path) => listed(path));
  });
}

export function closuresOf(value: Value): Closure[] {
  return value.filter((atom) => atom.kind === 'closure');
}

/** Runs a script block in its caller's own scope, as ForEach-Object does, and returns what it puts out. */
export function runHere(site: Site, scope: Scope, blocks: Value, current?: Value): Value {
  const { evaluator, variables } = site.reader;
  const outer = lookUp('$_', scope)?.value ?? DATA;
  const setCurrent = (value: Value): void => evaluator.bind({ kind: 'name', name: '$_' }, value, scope);
  if (closuresOf(blocks).length < blocks.length) site.world.unknown('runs a block that is only known when it runs');
  const outputs = closuresOf(blocks).flatMap(({ node }) => {
    if (current) setCurrent(current);
    for (const name of node.names) evaluator.bind({ kind: 'name', name }, DATA, scope);
    const run = (): Value[] => {
      for (const { fallback } of node.parameters) if (fallback) evaluator.evaluate(fallback, scope);
      return evaluator.runBody(node.body, scope).yielded;
    };
    return blocks.length > 1 ? variables.perhaps(run) : run();
  });
  if (current) setCurrent(outer);
  return joinAll(outputs);
}
