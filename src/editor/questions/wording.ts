/** A question in words, safe to show. */
import type { Action } from '../../model/action';
import { count, loadedText, shortPath } from '../../model/narration';
import type { Question } from '../../model/question';
import { inert, inertLine, shorten } from '../text';

/** The editor cuts a notification at 1,000 characters without a word, and a dialog has to fit the screen. */
const SUBJECT_IN_A_LINE = 200;
const REASONS_IN_A_LINE = 500;
const PART_OF_A_DIALOG = 1200;

function request(action: Action, workspace: string[]): [verb: string, subject: string] {
  switch (action.kind) {
    case 'command':
      return ['run', action.command];
    case 'fetch':
      return [action.confined ? 'connect to' : 'fetch', action.urls.join(', ').replace(/^tcp:\/\//, '')];
    case 'tool':
      return ['call', action.server ? `${action.server}/${action.tool}` : action.tool];
    case 'load':
      return ['load', loadedText(action)];
    case 'file': {
      const [only, other] = new Set(action.files.map((file) => file.op));
      const paths = action.files.map(({ path }) => shortPath(path, workspace));
      return [only && !other ? only : 'change', paths.join(', ')];
    }
  }
}

/** The most pressing first. */
function reasons({ changes, anotherRoute, findings, cannotUndo }: Question): string[] {
  const changed = changes?.length ? ['Changed since you allowed it:', ...changes] : [];
  const all = [
    ...changed,
    anotherRoute,
    ...withoutRepeats([...new Set(findings.map(({ message }) => message))]),
    cannotUndo,
  ];
  return [...new Set(all.filter((reason) => reason !== undefined))];
}

/** Findings about one effect each start by saying what it is, and once is enough. */
function withoutRepeats(messages: string[]): string[] {
  return messages.map((message, index) => {
    const opening = /^.+?\. /s.exec(message)?.[0];
    return opening && messages[index - 1]?.startsWith(opening) ? message.slice(opening.length) : message;
  });
}

/** Cline wants to run “rm -rf ../other” */
export function headline({ asker, action, workspace }: Question): string {
  const [verb, subject] = request(action, workspace);
  return `${inertLine(asker.name, 60)} wants to ${verb} “${inertLine(subject, SUBJECT_IN_A_LINE)}”`;
}

export function consequences(question: Question): string {
  return `${inertLine(reasons(question).join(' '), REASONS_IN_A_LINE)} Score ${question.score}.`;
}

export function summary(question: Question, othersWaiting: number): string {
  const queue = othersWaiting > 0 ? ` ${count(othersWaiting, 'more question')} after this.` : '';
  return `${headline(question)}. ${consequences(question)}${queue}`;
}

/** On several lines, for a dialog. */
export function fullText(question: Question): string {
  const [verb, subject] = request(question.action, question.workspace);
  const parts = [`${question.asker.name} wants to ${verb}:\n${subject}`, reasons(question).join('\n')];
  parts.push(question.findings.flatMap(({ difference }) => difference ?? []).join('\n'));
  return parts
    .filter(Boolean)
    .map((part) => shorten(inert(part), PART_OF_A_DIALOG))
    .join('\n\n');
}
