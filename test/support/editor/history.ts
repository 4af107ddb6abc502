import type { Editor } from './editor';

/** What history holds of each action whose command or files contain `text`. */
export function recordsOf(editor: Pick<Editor, 'cli'>, text: string) {
  const events = editor
    .cli('log', '--json')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  return events
    .filter((event) => event.type === 'action' && JSON.stringify(event.action).includes(text))
    .map(({ id, verdict }) => {
      const last = (type: string) => events.findLast((event) => event.type === type && event.of === id);
      const { outcome, by } = last('decision') ?? {};
      return { verdict: verdict.decision, outcome, by, exitCode: last('result')?.exitCode };
    });
}
