/** Brings Scopegate's entries in a settings file to a wanted state, one small edit at a time. */
import { isDeepStrictEqual } from 'node:util';
import type { Node } from 'jsonc-parser';
import { describeProblem, parseJsonc, propertiesOf } from '../../host/rules/text';
import { LAUNCHER_CALL } from './connection';
import { append, remove, replace } from './json-edit';
import { plainValue } from './switches';

type Entries = Record<string, object>;

/** With no entries, all of Scopegate's are taken out. Throws if the text is broken, since an edit could land anywhere. */
export function withEntries(text: string, entries: Entries): string {
  for (let now = text; ; ) {
    const { tree, problem } = parseJsonc(now);
    if (problem) throw new Error(`Mend it first: ${describeProblem(now, problem)}`);
    if (tree?.type !== 'object') throw new Error('It does not hold a JSON object.');
    const hooks = child(tree, 'hooks');
    const edited = withOneRemoved(now, hooks, entries) ?? withOneAdded(now, tree, hooks, entries);
    if (edited === undefined) return now;
    now = edited;
  }
}

function withOneRemoved(text: string, hooks: Node | undefined, entries: Entries): string | undefined {
  for (const { name, value: list } of propertiesOf(hooks)) {
    const items = list.type === 'array' ? (list.children ?? []) : [];
    const kept = Object.hasOwn(entries, name) ? items.find(isOurs) : undefined;
    const unwanted = items.find((item) => item !== kept && isOrHoldsOurs(item));
    if (!unwanted) continue;
    // The user has put hooks of their own into the same group.
    if (!isOurs(unwanted)) return remove(text, groupOf(unwanted).find(isOurs) ?? unwanted);
    return remove(text, outermostEmptiedBy(text, unwanted));
  }
  return undefined;
}

/** An entry keeps its place, because Codex ties its trust in the others to theirs. */
function withOneAdded(text: string, tree: Node, hooks: Node | undefined, entries: Entries): string | undefined {
  for (const [event, entry] of Object.entries(entries)) {
    if (!hooks) return append(text, tree, {}, 'hooks');
    if (hooks.type !== 'object') throw new Error('Its "hooks" is not an object.');
    const list = child(hooks, event);
    if (!list) return append(text, hooks, [entry], event);
    if (list.type !== 'array') throw new Error(`Its "hooks.${event}" is not a list.`);
    const present = list.children?.find(isOurs);
    if (!present) return append(text, list, entry);
    if (!isDeepStrictEqual(plainValue(present), entry)) return replace(text, present, entry);
  }
  return undefined;
}

/** A list or a `hooks` that would be left with nothing, not even a comment, goes too. */
function outermostEmptiedBy(text: string, member: Node): Node {
  const { parent: container } = member;
  if (!container?.parent) return member;
  const before = text.slice(container.parent.offset, member.offset);
  const after = text.slice(member.offset + member.length, container.offset + container.length);
  const isAlone = /^"[^"]*"\s*:\s*[[{]\s*$/.test(before) && /^[\s,]*[\]}]$/.test(after);
  return isAlone ? outermostEmptiedBy(text, container.parent) : member;
}

/** Of a repeated key, the last counts. */
function child(object: Node | undefined, key: string): Node | undefined {
  return propertiesOf(object).findLast(({ name }) => name === key)?.value;
}

function groupOf(item: Node): Node[] {
  return child(item, 'hooks')?.children ?? [];
}

function isOurs(item: Node): boolean {
  if (groupOf(item).length > 0) return groupOf(item).every(isOurs);
  return ['command', 'bash', 'powershell'].some((key) => LAUNCHER_CALL.test(`${child(item, key)?.value}`));
}

function isOrHoldsOurs(item: Node): boolean {
  return isOurs(item) || groupOf(item).some(isOurs);
}
