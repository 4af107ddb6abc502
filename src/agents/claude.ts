/** Claude Code. */
import type { Agent } from './agent';
import { type Dialect, readEvent, writeReply } from './claude-dialect';
import { text } from './payload';
import { LITERAL_WORD, unquote } from './quoting';
import { actionOf, command, files, harmless, skill, type Tools } from './tools';

const TOOLS: Tools = {
  Bash: (input, cwd) => command(text(input, 'command'), cwd),
  Read: (input, cwd) => files(cwd, { op: 'read', path: text(input, 'file_path') }),
  Write: (input, cwd) => files(cwd, { op: 'write', path: text(input, 'file_path'), content: text(input, 'content') }),
  Edit: (input, cwd) => {
    const change = { before: text(input, 'old_string'), after: text(input, 'new_string') };
    const replacements = [{ ...change, everywhere: input.replace_all === true }];
    return files(cwd, { op: 'write', path: text(input, 'file_path'), replacements });
  },
  NotebookEdit: (input, cwd) => files(cwd, { op: 'write', path: text(input, 'notebook_path'), replacements: [] }),
  Skill: (input, cwd) => skill(text(input, 'skill'), cwd),
  WebFetch: (input, cwd) => ({ kind: 'fetch', cwd, urls: [text(input, 'url')] }),
  ...harmless('Agent Glob TodoWrite AskUserQuestion EnterPlanMode ExitPlanMode'),
};

const DIALECT: Dialect = {
  action: (tool, input, cwd) => actionOf(TOOLS, /^mcp__(.+?)__(.+)$/, tool, input, cwd),
  // A command that fails sends PostToolUseFailure instead.
  exitCode: (tool) => (tool === 'Bash' ? 0 : undefined),
};

/** It restores a snapshot of the user's shell, evaluates the command, and notes the working folder. */
const WRAPPER = new RegExp(
  String.raw`^source \S+/shell-snapshots/snapshot-\S+ (?:(?!&& eval )[^])*&& eval (${LITERAL_WORD})` +
    String.raw`(?: \\?< /dev/null)? && pwd -P >\| ${LITERAL_WORD}$`,
);

function unwrap(wrapped: string): string | undefined {
  if (/^SNAPSHOT_FILE=\S+\/shell-snapshots\/snapshot-/.test(wrapped)) return '';
  const word = WRAPPER.exec(wrapped)?.[1];
  return word && unquote(word);
}

export const claude: Agent = {
  id: 'claude',
  name: 'Claude Code',
  marker: 'CLAUDE_CODE_CHILD_SESSION',
  sessionVariable: 'CLAUDE_CODE_SESSION_ID',
  unwrap,
  hook: {
    recognises: (payload) => 'permission_mode' in payload && !('turn_id' in payload),
    read: (payload, event) => readEvent(DIALECT, payload, event),
    write: writeReply,
    gatingEvents: ['PreToolUse'],
    patienceSeconds: 550,
  },
};
