/** Gemini CLI. */
import type { Agent } from './agent';

const OPTIONS = 'shopt -u promptvars nullglob extglob nocaseglob dotglob; ';

/** It lists the processes that the command left running. */
const WRAPPER = /^\{ ([\s\S]*) \}; __code=\$\?; pgrep -g 0 >[\w./-]+\/shell_pgrep_\w+\.tmp 2>&1; exit \$__code;$/;

function unwrap(wrapped: string): string | undefined {
  if (!wrapped.startsWith(OPTIONS)) return undefined;
  const rest = wrapped.slice(OPTIONS.length);
  return WRAPPER.exec(rest)?.[1]?.replace(/(?<![\\;]);$/, '') ?? rest;
}

export const gemini: Agent = { id: 'gemini', name: 'Gemini CLI', marker: 'GEMINI_CLI', unwrap };
