/** What the requests of hooks and shims share. */
import type { Output } from '../agents/agent';
import type { Gate } from '../gate/gate';
import type { Watcher } from '../gate/watcher/watcher';
import type { Echoes } from './echoes';
import type { Tickets } from './tickets';
import type { Line } from './wire';

export interface Reception {
  gate: Gate;
  tickets: Tickets;
  answerSeconds(): number;
  onError(error: unknown): void;
  /** These two are absent in a process of the caller's own. */
  echoes?: Echoes;
  window?: { id: string; roots(): string[]; watcher: Watcher };
}

/** A request that has been read, and not yet acted on. */
export interface Visit {
  session?: string;
  cwd: string;
  /** Never rejects: a fault is a refusal. */
  serve(line: Line): Promise<Output>;
}
