/** What Scopegate must be told of an agent. Each agent has one file, and one line in `index.ts`. */
import type { Action } from '../model/action';

export interface Agent {
  /** As in `scopegate hook AGENT`. */
  id: string;
  name: string;
  /** A variable that is set in the shells that the agent starts, and in no person's. */
  marker?: string;
  /** A variable of those shells that holds the session id of the hook's payloads. */
  sessionVariable?: string;
  /** The model's own command within the text that the agent gives to `bash -c`. Empty for the agent's housekeeping. */
  unwrap?(text: string): string | undefined;
  hook?: Hook;
}

export interface Hook {
  /** True if only this agent sends such a payload. Agents run hooks from each other's settings. */
  recognises(payload: Payload): boolean;
  /** Throws if the payload is not as expected. `event` is the name that the hook was registered with. */
  read(payload: Payload, event: string | undefined): HookEvent;
  write(reply: Reply): Output;
  /** The events at which a tool can be stopped. A fault at any other must not block the agent. */
  gatingEvents: string[];
  /** How long a question may wait. The agent's own time-out, after which it runs the tool, must be well beyond it. */
  patienceSeconds: number;
  /** It types commands into a terminal, so each release leaves a ticket. Otherwise its `-c` shims get a lease. */
  typesCommands?: boolean;
}

export type Payload = Record<string, unknown>;

export type HookEvent = { session: string; cwd?: string; subagent?: string } & HookEventBody;

export type HookEventBody =
  | { type: 'before'; call?: string; action: Action; substitute?: Substitute }
  | { type: 'after'; call?: string; exitCode?: number; failed?: boolean }
  | { type: 'prompt'; text: string }
  | { type: 'subagent'; name?: string }
  | { type: 'end' }
  /** A tool that changes and reveals nothing, or an event of no interest. */
  | { type: 'other' };

/** The answer with which the agent runs another command in this one's place. Without it, nothing can run confined. */
export type Substitute = (command: string) => Output;

/** `pass` leaves the call to the agent's own settings. `approved` says that the user has just allowed it here. */
export type Reply = { kind: 'pass' } | { kind: 'approved' } | { kind: 'refuse'; reason: string };

export interface Output {
  stdout: string;
  stderr: string;
  code: number;
}

export const SILENCE: Output = { stdout: '', stderr: '', code: 0 };
