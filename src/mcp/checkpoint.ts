/** What the proxy asks of the gate. It is the body of an `mcp` request on the channel. */

export type Query =
  | { type: 'start'; command: string }
  | { type: 'define'; definitions: [name: string, definition: unknown][] }
  | { type: 'call'; call: string; tool: string; input: unknown; definition: unknown; redefined?: boolean }
  | { type: 'read'; uri: string }
  | { type: 'done'; call: string; failed: boolean };

/** `held`: it waited for an answer. `withheld`: the definitions that the user has not allowed as they are. */
export type Ruling = { released: true; held?: boolean } | { released: false; reason: string; withheld?: string[] };

/** Never rejects: a fault is a refusal. */
export type Checkpoint = (query: Query, gone: AbortSignal) => Promise<Ruling>;

/** Who asks. */
export interface ProxyIdentity {
  server: string;
  /** Unique to one run of the proxy. */
  run: string;
  /** How long its client can be kept waiting. */
  waitSeconds: number;
  /** The workspace, where the command line names it. */
  roots?: string[];
}
