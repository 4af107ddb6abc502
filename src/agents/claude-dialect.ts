/** The hook payloads and answers that Claude Code introduced, and that other agents have adopted. */
import type { Action } from '../model/action';
import {
  type HookEvent,
  type HookEventBody,
  type Output,
  type Payload,
  type Reply,
  SILENCE,
  type Substitute,
} from './agent';
import { object, optionalText, text } from './payload';

const SHELL_TOOLS = ['Bash', 'run_in_terminal'];

export interface Dialect {
  action(tool: string, input: Payload, cwd: string): Action | undefined;
  exitCode(tool: string, response: unknown): number | undefined;
}

export function readEvent(dialect: Dialect, payload: Payload, event: string | undefined): HookEvent {
  const cwd = optionalText(payload, 'cwd');
  return {
    session: optionalText(payload, 'session_id') ?? `in ${cwd}`,
    subagent: optionalText(payload, 'agent_id'),
    cwd,
    ...readBody(dialect, payload, optionalText(payload, 'hook_event_name') ?? event, cwd ?? ''),
  };
}

function readBody(dialect: Dialect, payload: Payload, event: string | undefined, cwd: string): HookEventBody {
  const call = optionalText(payload, 'tool_use_id');
  switch (event) {
    case 'PreToolUse': {
      const [tool, input] = [text(payload, 'tool_name'), object(payload, 'tool_input')];
      const action = dialect.action(tool, input, cwd);
      const substitute = SHELL_TOOLS.includes(tool) ? substituting(input) : undefined;
      return action ? { type: 'before', call, action, substitute } : { type: 'other' };
    }
    case 'PostToolUse':
      return { type: 'after', call, exitCode: dialect.exitCode(text(payload, 'tool_name'), payload.tool_response) };
    case 'PostToolUseFailure':
      return { type: 'after', call, failed: true };
    case 'UserPromptSubmit':
      return { type: 'prompt', text: text(payload, 'prompt') };
    case 'SubagentStart':
      return { type: 'subagent', name: optionalText(payload, 'agent_type') };
    case 'SessionEnd':
      return { type: 'end' };
    case undefined:
      throw new Error('it names no event');
    default:
      return { type: 'other' };
  }
}

/** A refusal is said three ways, so that it holds even if the agent loses one of them. */
export function writeReply(reply: Reply): Output {
  if (reply.kind === 'pass') return SILENCE;
  if (reply.kind === 'approved') return { ...SILENCE, stdout: decision('allow', 'The user allowed it in Scopegate.') };
  return { stdout: decision('deny', reply.reason), stderr: `${reply.reason}\n`, code: 2 };
}

/** The new input replaces the old as a whole, and Codex takes it only together with `allow`. */
function substituting(input: Payload): Substitute {
  return (command) => ({ ...SILENCE, stdout: decision('allow', 'Scopegate runs it confined.', { ...input, command }) });
}

function decision(permissionDecision: string, permissionDecisionReason: string, updatedInput?: Payload): string {
  const hookSpecificOutput = {
    hookEventName: 'PreToolUse',
    permissionDecision,
    permissionDecisionReason,
    updatedInput,
  };
  return `${JSON.stringify({ hookSpecificOutput })}\n`;
}
