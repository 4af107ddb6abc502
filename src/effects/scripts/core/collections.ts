/** What the languages' lists, records and classes have in common. */
import type { Model } from './library';
import type { Site } from './site';
import {
  BOOLEAN,
  boolean,
  DATA,
  isOfType,
  join,
  joinAll,
  type List,
  NONE,
  NUMBER,
  onlyList,
  type Struct,
  text,
  truthOf,
  type Value,
} from './value';

function listsOf(value: Value): List[] {
  return value.filter((atom) => atom.kind === 'list');
}

function structsOf(value: Value): Struct[] {
  return value.filter((atom) => atom.kind === 'struct');
}

export function appendAll(site: Site, to: Value, added: Value): void {
  const { variables } = site.reader;
  const source = onlyList(added);
  for (const list of listsOf(to)) {
    for (const item of source?.items ?? []) variables.append(list, item);
    const rest = source ? variables.get(source.rest) : site.elements(added);
    if (rest.length > 0) variables.add(list.rest, rest);
  }
}

export const append: Model = (site) => {
  appendAll(site, site.self, [site.from(0)]);
  return NUMBER;
};

/** Inserts its arguments somewhere, or reorders or removes elements. It may return one of them. */
export function rearranges(insertsFrom?: number): Model {
  return (site) => {
    const added = insertsFrom === undefined ? [] : site.elements([site.from(insertsFrom)]);
    for (const list of listsOf(site.self)) site.reader.variables.loosen(list, added);
    return join(site.elements(site.self), NONE);
  };
}

/** A new list with the same elements in the same order, as far as that is known. */
export function copyOf(site: Site, ...parts: Value[]): Value {
  const copy = site.list([]);
  for (const part of parts) if (part.length > 0) appendAll(site, copy, part);
  return copy;
}

/** A new list with some of the elements, in any order. */
export function someOf(site: Site, value: Value): Value {
  return site.list([], site.elements(value));
}

/** Calls `callback` for each element, and gives `use` the element and the result. */
export function callForEach(
  site: Site,
  list: Value,
  callback: Value,
  use?: (element: Value, result: Value) => void,
): void {
  const { evaluator, calls, language } = site.reader;
  evaluator.forEach(list, (element) => {
    const result = calls.call(callback, { args: language.hasPlainObjects ? [element, NUMBER, list] : [element] });
    use?.(element, result);
  });
}

export function mapped(site: Site, list: Value, callback: Value): Value {
  const results: Value[] = [];
  callForEach(site, list, callback, (_, result) => results.push(result));
  return joinAll(results);
}

export function filtered(site: Site, list: Value, callback: Value): Value {
  const kept: Value[] = [];
  callForEach(site, list, callback, (element, result) => truthOf(result) !== false && kept.push(element));
  return joinAll(kept);
}

export function keysOf(site: Site, value: Value): Value {
  const { members, escapes } = site.reader;
  const keys = value.map((atom) => (atom.kind === 'struct' ? members.keys(atom) : escapes.look([atom])));
  return site.list([], joinAll(keys));
}

export function valuesOf(site: Site, value: Value): Value {
  const values = value.map((atom) =>
    atom.kind === 'struct' ? site.reader.members.anyField(atom) : site.elements([atom]),
  );
  return site.list([], joinAll(values));
}

/** Pairs of a key and its value. */
export function entriesOf(site: Site, value: Value): Value {
  const { members } = site.reader;
  const pairs = value.flatMap((atom) => {
    if (atom.kind !== 'struct') return site.list([site.elements(keysOf(site, [atom])), site.elements([atom])]);
    const known = [...atom.fields.keys()].flatMap((key) => site.list([[text(key, 'data')], members.field(atom, key)]));
    const isOpen = atom.role !== 'plain' || atom.rest.value.length > 0;
    return isOpen ? [...known, ...site.list([DATA, members.anyField(atom)])] : known;
  });
  return site.list([], pairs);
}

/** Copies fields into each record of `target`. Plain data swallows them. */
export function mergeInto(site: Site, target: Value, sources: Value[]): Value {
  const { members, escapes, variables } = site.reader;
  const structs = structsOf(target);
  for (const struct of structs) {
    for (const source of sources) {
      if (target.length === 1) members.merge(struct, source);
      else variables.perhaps(() => members.merge(struct, source));
    }
  }
  return structs.length === target.length ? target : join(target, escapes.absorb(joinAll([target, ...sources])));
}

/** Removes a key or an element. What is left may still hold it, which errs on the safe side. */
export const removeKey: Model = (site) => {
  const [object, key] = [site.arg(0), site.arg(1)];
  const { members, variables } = site.reader;
  for (const list of listsOf(object)) variables.loosen(list);
  variables.perhaps(() => members.setIndex(structsOf(object), key, NONE));
  return BOOLEAN;
};

export const negate: Model = (site) => {
  const truth = truthOf(site.arg(0));
  return boolean(truth === undefined ? undefined : !truth);
};

/** Makes a class of a list of bases and a record of its members. */
export const makeClass: Model = (site) => {
  const { variables, escapes } = site.reader;
  const bases = site.elements(site.arg(0));
  const body = structsOf(site.arg(1))[0] as Struct;
  const kind: Struct = { ...body, role: 'class', parents: structsOf(bases) };
  if (bases.length === 0 || isOfType(bases, 'none')) return [kind];
  // A base may call any method, and is itself reached through `super`, which is not followed.
  escapes.absorb(join(bases, [kind]));
  variables.add(kind.rest, DATA);
  return [kind];
};
