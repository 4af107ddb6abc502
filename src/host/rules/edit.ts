/** Adds rules to a rules file, and keeps its comments and layout. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { applyEdits, findNodeAtLocation, getNodeValue, modify } from 'jsonc-parser';
import type { Rule } from '../../model/rules';
import { readBaseline, writeBaseline } from './baseline';
import { isSameRule } from './load';
import { bareRule, parseRules } from './parse';
import { describeProblem, parseJsonc, readSettingsText } from './text';

const EMPTY_FILE = '{\n  "version": 1\n}\n';

/** Throws if the text is broken, since an edit could then land anywhere. */
export function withRules(text: string | undefined, rules: Rule[]): string {
  let edited = text ?? EMPTY_FILE;
  const [problem] = parseRules(edited).problems;
  if (problem) throw new Error(`Mend the rules file first: ${describeProblem(edited, problem)}`);
  const formattingOptions = { insertSpaces: !/^\t/m.test(edited), tabSize: /^( +)"/m.exec(edited)?.[1]?.length ?? 2 };
  for (const rule of rules) {
    if (parseRules(edited).rules.some((present) => isSameRule(present, rule))) continue;
    const path = [rule.stance, rule.subject];
    const entry = rule.why ? { match: rule.match, why: rule.why } : rule.match;
    const { tree } = parseJsonc(edited);
    const list = tree && findNodeAtLocation(tree, path);
    const edits =
      list?.type === 'array'
        ? modify(edited, [...path, -1], entry, { formattingOptions })
        : modify(edited, path, list ? [getNodeValue(list), entry] : [entry], { formattingOptions });
    edited = applyEdits(edited, edits);
  }
  return edited;
}

/** For rules that the user has just chosen. These count at once; whatever else waits in the file still waits. */
export function addAcceptedRules(stateFolder: string, file: string, rules: Rule[]): void {
  const text = withRules(readSettingsText(file), rules);
  const accepted = readBaseline(stateFolder, file) ?? [];
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
  const present = parseRules(text).rules.map(bareRule);
  const counting = present.filter((rule) => rule.stance !== 'allow' || rules.some((added) => isSameRule(added, rule)));
  writeBaseline(stateFolder, file, [
    ...accepted,
    ...counting.filter((rule) => !accepted.some((old) => isSameRule(old, rule))),
  ]);
}
