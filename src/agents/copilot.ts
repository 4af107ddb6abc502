/** The agent of VS Code's chat. The extension's `plugin/` folder registers its hook. */
import type { FileOperation } from '../model/action';
import type { Agent, Payload } from './agent';
import { type Dialect, readEvent, writeReply } from './claude-dialect';
import { readPatch } from './patch';
import { objects, text, texts } from './payload';
import { actionOf, command, files, harmless, type ToolReader, type Tools } from './tools';

const read: ToolReader = (input, cwd) => files(cwd, { op: 'read', path: text(input, 'filePath') });
const edit: ToolReader = (input, cwd) => files(cwd, { op: 'write', path: text(input, 'filePath'), replacements: [] });

function replacement(input: Payload): FileOperation {
  const replacements = [{ before: text(input, 'oldString'), after: text(input, 'newString') }];
  return { op: 'write', path: text(input, 'filePath'), replacements };
}

const TOOLS: Tools = {
  run_in_terminal: (input, cwd) =>
    command(text(input, 'command'), cwd, process.platform === 'win32' ? 'powershell' : 'bash'),
  create_file: (input, cwd) =>
    files(cwd, { op: 'write', path: text(input, 'filePath'), content: text(input, 'content') }),
  create_directory: (input, cwd) => files(cwd, { op: 'write', path: text(input, 'dirPath'), folder: true }),
  replace_string_in_file: (input, cwd) => files(cwd, replacement(input)),
  multi_replace_string_in_file: (input, cwd) => files(cwd, ...objects(input, 'replacements').map(replacement)),
  insert_edit_into_file: edit,
  edit_notebook_file: edit,
  apply_patch: (input, cwd) => files(cwd, ...readPatch(text(input, 'input'))),
  read_file: read,
  view_image: read,
  copilot_getNotebookSummary: read,
  read_notebook_cell_output: read,
  fetch_webpage: (input, cwd) => ({ kind: 'fetch', cwd, urls: texts(input, 'urls') }),
  // The editor keeps its searches within the workspace, and a subagent's own calls come to the hook.
  ...harmless(`list_dir file_search grep_search semantic_search test_search search_workspace_symbols get_errors
    get_changed_files read_project_structure get_vscode_api get_terminal_output get_task_output terminal_selection
    terminal_last_command kill_terminal runTests testFailure manage_todo_list memory resolve_memory_file_uri skill
    tool_search switch_agent task_complete runSubagent search_subagent explore_subagent execution_subagent
    vscode_askQuestions vscode_reviewPlan vscode_get_confirmation vscode_get_confirmation_with_options
    vscode_get_terminal_confirmation vscode_listCodeUsages`),
};

const DIALECT: Dialect = {
  action: (tool, input, cwd) => actionOf(TOOLS, /^mcp_([^_]+)_(.+)$/, tool, input, cwd),
  // The shim reports a terminal command's exit code.
  exitCode: () => undefined,
};

export const copilot: Agent = {
  id: 'copilot',
  name: 'GitHub Copilot',
  marker: 'COPILOT_AGENT',
  hook: {
    recognises: (payload) => 'timestamp' in payload && 'tool_use_id' in payload,
    read: (payload, event) => readEvent(DIALECT, payload, event),
    write: writeReply,
    gatingEvents: ['PreToolUse'],
    patienceSeconds: 3500,
    typesCommands: true,
  },
};
