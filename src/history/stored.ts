/** Turns what the gate reports into what is stored: bounded in size, with secrets masked. */
import type { Action } from '../model/action';
import type { ActionJudged, ActionRejudged, EventBody, StoredAction, StoredVerdict } from '../model/event';
import type { Verdict } from '../model/verdict';
import { mask, maskerFor, usesSecretVariable } from './mask';

const LONGEST_TEXT = 32_000;
const MOST_ITEMS = 200;
/** Undo and replay need these as they are. */
const PATH_KEYS = new Set(['path', 'named', 'cwd', 'file', 'movedTo', 'movedFrom', 'repository', 'sends']);

export type Report =
  | Extract<EventBody, { type: 'end' | 'prompt' | 'subagent' | 'task' | 'decision' | 'blocked' }>
  | (Omit<ActionJudged, 'action' | 'verdict'> & { action: Action; verdict: Verdict })
  | (Omit<ActionRejudged, 'verdict'> & { action: Action; verdict: Verdict });

export function toStored(report: Report): EventBody {
  switch (report.type) {
    case 'action': {
      const hide = masker(report);
      const action = clean(storedAction(report.action), hide);
      return { ...report, action, verdict: clean(storedVerdict(report.verdict), hide) };
    }
    case 'recheck': {
      const hide = masker(report);
      const verdict = clean(storedVerdict(report.verdict), hide);
      return { type: 'recheck', of: report.of, verdict, differences: clean(report.differences, hide) };
    }
    case 'prompt':
      return { ...report, text: clean(report.text, mask) };
    case 'subagent':
      return { ...report, name: clean(report.name, mask) };
    case 'decision':
      return { ...report, note: clean(report.note, mask), grants: clean(report.grants, mask) };
    default:
      return report;
  }
}

function masker({ action, verdict }: { action: Action; verdict: Verdict }): (text: string) => string {
  const command = action.kind === 'command' ? action.command : '';
  const runs = verdict.effects.slice(0, MOST_ITEMS).flatMap((effect) => {
    if (!('argv' in effect) || !effect.argv) return [];
    const { via, span = [0, 0] } = effect.origin;
    return { argv: effect.argv, written: via.at(-1)?.excerpt ?? command.slice(...span) };
  });
  const sources = [command, ...runs.map(({ argv }) => argv.join(' '))].map((text) => text.slice(0, LONGEST_TEXT));
  // A script may set a secret far from the line that uses it, and only that line is known here.
  const expanded = runs.flatMap(({ argv, written }) =>
    usesSecretVariable(written.slice(0, LONGEST_TEXT)) ? argv.filter((word) => !written.includes(word)) : [],
  );
  return maskerFor(sources, expanded);
}

function storedAction(action: Action): StoredAction {
  if (action.kind === 'tool') return { ...action, input: JSON.stringify(action.input) ?? '', definition: undefined };
  // What is new in them is in the verdict.
  if (action.kind === 'load' && action.what === 'tools') return { ...action, definitions: [] };
  if (action.kind !== 'file') return action;
  return { ...action, files: action.files.map(({ content: _, replacements: __, ...file }) => file) };
}

function storedVerdict({ decision, score, findings, effects }: Verdict): StoredVerdict {
  const keptFindings = findings.slice(0, MOST_ITEMS);
  const blamed = new Set(keptFindings.map((finding) => finding.effect));
  const kept = effects.filter((effect, index) => index < MOST_ITEMS || blamed.has(effect));
  return {
    decision,
    score,
    findings: keptFindings.map(({ effect, ...finding }) => {
      const index = effect ? kept.indexOf(effect) : -1;
      return index < 0 ? finding : { ...finding, effect: index };
    }),
    effects: kept,
    omitted: effects.length - kept.length + findings.length - keptFindings.length || undefined,
  };
}

function clean<T>(value: T, hide: (text: string) => string): T {
  if (typeof value === 'string') return shorten(value, hide) as T;
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => clean(item, hide)) as T;
  const entries = Object.entries(value).map(([key, item]) => {
    if (key === 'argv' || key === 'words') return [key, cleanWords(item, hide)];
    return [key, PATH_KEYS.has(key) ? item : clean(item, hide)];
  });
  return Object.fromEntries(entries);
}

/** Words are masked as one line, since it is often the word before that tells a secret. */
function cleanWords(words: string[], hide: (text: string) => string): string[] {
  const line = shorten(words.join(' '), hide);
  const cleaned: string[] = [];
  let start = 0;
  for (const word of words) {
    if (start + word.length > LONGEST_TEXT) return [...cleaned, line.slice(start)];
    cleaned.push(line.slice(start, start + word.length));
    start += word.length + 1;
  }
  return cleaned;
}

function shorten(text: string, hide: (text: string) => string): string {
  if (text.length <= LONGEST_TEXT) return hide(text);
  // The margin lets a secret that straddles the cut be recognised.
  const start = hide(text.slice(0, LONGEST_TEXT + 5000)).slice(0, LONGEST_TEXT);
  return `${start}… [${text.length - LONGEST_TEXT} more characters were not stored]`;
}
