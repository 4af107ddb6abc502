import type { Agent } from './agent';
import { claude } from './claude';
import { codex } from './codex';
import { copilot } from './copilot';
import { gemini } from './gemini';

export const AGENTS: Agent[] = [
  copilot,
  claude,
  codex,
  gemini,
  { id: 'copilot-cli', name: 'Copilot CLI', marker: 'COPILOT_CLI', sessionVariable: 'COPILOT_AGENT_SESSION_ID' },
  { id: 'opencode', name: 'OpenCode', marker: 'OPENCODE' },
  { id: 'cursor', name: 'Cursor', marker: 'CURSOR_AGENT' },
  { id: 'cline', name: 'Cline', marker: 'CLINE_ACTIVE' },
  { id: 'roo', name: 'Roo Code', marker: 'ROO_ACTIVE' },
  { id: 'terminal', name: 'A marked terminal' },
];

/** For a terminal that is created with these variables. */
export function hasAgentMarker(env: Record<string, string | null | undefined>): boolean {
  return Boolean(env.SCOPEGATE_AGENT) || AGENTS.some(({ marker }) => marker && env[marker]);
}

/** Any other name comes from `SCOPEGATE_AGENT`. */
export function agentNamed(name: string): Agent {
  const id = name.replace(/[^\w.-]+/g, '-').slice(0, 40);
  return AGENTS.find((agent) => agent.id === id) ?? { id, name: id };
}
