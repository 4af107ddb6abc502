/** What an agent wants to do, in one form for every agent. */
export type Action = CommandAction | EditAction | FetchAction | ToolAction | LoadAction;

export type ShellName = 'bash' | 'zsh' | 'sh' | 'fish' | 'powershell' | 'cmd';

export interface CommandAction {
  kind: 'command';
  command: string;
  /** Absolute. It resolves relative paths and never widens scope. */
  cwd: string;
  shell: ShellName;
}

/** One call of an agent's file tool. A patch touches several files. */
export interface EditAction {
  kind: 'file';
  cwd: string;
  files: FileOperation[];
}

export interface FileOperation {
  op: 'read' | 'write' | 'delete';
  path: string;
  /** The whole new text, where the tool gives it. */
  content?: string;
  /** The change, where the tool gives only that. */
  replacements?: Replacement[];
  /** With `write`: the file is renamed from here, so its content is not lost. */
  movedFrom?: string;
  /** With `write`: a folder is made. */
  folder?: boolean;
}

export interface Replacement {
  before: string;
  after: string;
  everywhere?: boolean;
}

export interface FetchAction {
  kind: 'fetch';
  cwd: string;
  urls: string[];
  /** The confined program that is opening this connection, where it is not an agent's tool. */
  confined?: string;
}

/** An MCP call, or with no `server`, a tool of the agent's own that no adapter knows. */
export interface ToolAction {
  kind: 'tool';
  cwd: string;
  server?: string;
  tool: string;
  input: unknown;
  /** The tool's description and schema, which only the MCP proxy can know. */
  definition?: unknown;
}

/** The agent takes in a skill, starts an MCP server, or learns of its tools. Only pins have a say in it. */
export type LoadAction = { kind: 'load'; cwd: string; name: string } & (
  | { what: 'skill' }
  | { what: 'server'; command: string }
  | { what: 'tools'; definitions: [name: string, definition: unknown][] }
);

/** What an agent did in one session, as its own transcript tells it. */
export interface PastSession {
  /** `refused`: the user turned it down at the agent's own prompt. */
  calls: { action: Action; refused?: boolean }[];
}
