/** OpenAI's Codex. */
import type { Agent } from './agent';
import { LITERAL_WORD, unquote } from './quoting';

/** It restores a snapshot of the user's shell, and then becomes a shell that runs the command. */
const WRAPPER = new RegExp(
  String.raw`^if \. '[^']+/shell_snapshots/[\w.-]+' >/dev/null 2>&1; then :; fi\s+` +
    String.raw`exec '[\w./-]+/(?:ba|z)?sh' -c (${LITERAL_WORD})$`,
);

function unwrap(wrapped: string): string | undefined {
  const word = WRAPPER.exec(wrapped)?.[1];
  return word && unquote(word);
}

export const codex: Agent = {
  id: 'codex',
  name: 'Codex',
  marker: 'CODEX_THREAD_ID',
  sessionVariable: 'CODEX_SESSION_ID',
  unwrap,
};
