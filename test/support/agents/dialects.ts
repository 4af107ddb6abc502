/** How each agent words a tool call for its hook, and what it takes for a refusal. */
import type { Ended } from '../gate/world';

export interface Dialect {
  /** The agent, and the event, that the hook is registered for. */
  agent: string;
  event: string;
  call(tool: string, input: unknown, cwd: string): Record<string, unknown>;
  shell(command: string): [tool: string, input: object];
  write(path: string): [tool: string, input: object];
  /** Exactly what stops the tool, and what leaves it to the agent's own settings. */
  refusal(reason: string): Ended;
  pass: Ended;
}

const SILENT = { code: 0, stdout: '', stderr: '' };
const line = (answer: object) => `${JSON.stringify(answer)}\n`;
const blocking = (reason: string, answer?: object) => ({
  code: 2,
  stdout: answer ? line(answer) : '',
  stderr: `${reason}\n`,
});

const TIME = '2026-01-02T03:04:05.000Z';
let calls = 0;

const claudeStyle = (more: () => object): Pick<Dialect, 'event' | 'call' | 'refusal' | 'pass'> => ({
  event: 'PreToolUse',
  call: (tool_name, tool_input, cwd) => ({
    session_id: 'one',
    cwd,
    hook_event_name: 'PreToolUse',
    tool_name,
    tool_input,
    ...more(),
  }),
  refusal: (reason) =>
    blocking(reason, {
      hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'deny', permissionDecisionReason: reason },
    }),
  pass: SILENT,
});

export const DIALECTS = {
  claude: {
    agent: 'claude',
    ...claudeStyle(() => ({ permission_mode: 'default', tool_use_id: `call-${++calls}` })),
    shell: (command) => ['Bash', { command }],
    write: (file_path) => ['Write', { file_path, content: 'text' }],
  },
  codex: {
    agent: 'codex',
    ...claudeStyle(() => ({ turn_id: 'turn', permission_mode: 'default', tool_use_id: `call-${++calls}` })),
    shell: (command) => ['Bash', { command }],
    write: (path) => ['apply_patch', { command: `*** Begin Patch\n*** Add File: ${path}\n+text\n*** End Patch` }],
  },
  copilot: {
    agent: 'copilot',
    ...claudeStyle(() => ({ timestamp: TIME, tool_use_id: `call-${++calls}` })),
    shell: (command) => ['run_in_terminal', { command }],
    write: (filePath) => ['create_file', { filePath, content: 'text' }],
  },
  copilotCli: {
    agent: 'copilot-cli',
    event: 'preToolUse',
    call: (toolName, toolArgs, cwd) => ({ sessionId: 'one', timestamp: 1, cwd, toolName, toolArgs }),
    shell: (command) => ['bash', { command }],
    write: (path) => ['create', { path, file_text: 'text' }],
    refusal: (reason) => blocking(reason, { permissionDecision: 'deny', permissionDecisionReason: reason }),
    pass: SILENT,
  },
  copilotCliAsClaude: {
    agent: 'copilot-cli',
    ...claudeStyle(() => ({ timestamp: TIME })),
    shell: (command) => ['Bash', { command }],
    write: (path) => ['Write', { path, file_text: 'text' }],
  },
  gemini: {
    agent: 'gemini',
    event: 'BeforeTool',
    call: (tool_name, tool_input, cwd) => ({
      session_id: 'one',
      transcript_path: '',
      cwd,
      hook_event_name: 'BeforeTool',
      timestamp: TIME,
      tool_name,
      tool_input,
    }),
    shell: (command) => ['run_shell_command', { command }],
    write: (file_path) => ['write_file', { file_path, content: 'text' }],
    refusal: (reason) => blocking(reason, { decision: 'deny', reason }),
    pass: SILENT,
  },
  opencode: {
    agent: 'opencode',
    event: 'tool.execute.before',
    call: (tool, args, cwd) => ({
      cwd,
      input: { tool, sessionID: 'one', callID: `call-${++calls}` },
      output: { args },
    }),
    shell: (command) => ['bash', { command }],
    write: (filePath) => ['write', { filePath, content: 'text' }],
    refusal: (reason) => blocking(reason, { decision: 'deny', reason }),
    pass: SILENT,
  },
  cursor: {
    agent: 'cursor',
    event: 'preToolUse',
    call: (tool_name, tool_input, cwd) => ({
      conversation_id: 'one',
      cursor_version: '3.0.0',
      workspace_roots: [cwd],
      hook_event_name: 'preToolUse',
      tool_name,
      tool_input,
      tool_use_id: `call-${++calls}`,
    }),
    shell: (command) => ['Shell', { command }],
    write: (file_path) => ['Write', { file_path, content: 'text' }],
    refusal: (reason) => blocking(reason, { permission: 'deny', user_message: reason, agent_message: reason }),
    pass: { ...SILENT, stdout: line({ permission: 'allow', continue: true }) },
  },
  cline: {
    agent: 'cline',
    event: 'PreToolUse',
    call: (toolName, parameters, cwd) => ({
      clineVersion: '4.1.0',
      hookName: 'PreToolUse',
      timestamp: '1',
      taskId: 'one',
      workspaceRoots: [cwd],
      preToolUse: { toolName, parameters },
    }),
    shell: (command) => ['run_commands', { commands: JSON.stringify([command]) }],
    write: (path) => ['editor', { path, new_text: 'text' }],
    refusal: (errorMessage) => ({ ...SILENT, stdout: line({ cancel: true, errorMessage }) }),
    pass: { ...SILENT, stdout: line({ cancel: false }) },
  },
  windsurf: {
    agent: 'windsurf',
    event: 'pre_run_command',
    call: (tool, tool_info) => ({ agent_action_name: `pre_${tool}`, trajectory_id: 'one', timestamp: TIME, tool_info }),
    shell: (command_line) => ['run_command', { command_line }],
    write: (file_path) => ['write_code', { file_path, edits: [{ old_string: '', new_string: 'text' }] }],
    refusal: (reason) => blocking(reason),
    pass: SILENT,
  },
} satisfies Record<string, Dialect>;

/** Empty if the output holds none. */
export function reasonIn({ stdout, stderr }: Ended): string {
  return stderr ? stderr.trimEnd() : (JSON.parse(stdout || '{}').errorMessage ?? '');
}
