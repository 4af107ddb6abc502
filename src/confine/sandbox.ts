/** What the sandboxes of all systems have in common. */
import type { Socket } from 'node:net';
import type { Environment } from '../host/scope';
import type { Blocked } from '../model/event';
import type { Plan } from './plan';

/** Its message says why there is no sandbox, and how to get one. Nothing was run. */
export class NoSandbox extends Error {}

export interface Launch {
  plan: Plan;
  argv: string[];
  cwd: string;
  env: Environment;
  /** Takes a connection that the program made to its proxy. */
  onProxyClient(socket: Socket): void;
  /** May the program reach a port on which something outside listens, on this machine? */
  mayReachPort(port: number): Promise<boolean>;
  onBlocked(blocked: Blocked): void;
}

export interface Ending {
  code?: number;
  signal?: NodeJS.Signals;
  /** Processes were still running, and ended with the sandbox. */
  cutShort?: boolean;
}

export const RELAYED_SIGNALS = ['SIGHUP', 'SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGUSR1', 'SIGUSR2'] as const;

/** Until `running` settles, a signal for this process goes to `relay`. */
export function relayingSignals<T>(running: Promise<T>, relay: (signal: NodeJS.Signals) => void): Promise<T> {
  for (const signal of RELAYED_SIGNALS) process.on(signal, relay);
  return running.finally(() => {
    for (const signal of RELAYED_SIGNALS) process.off(signal, relay);
  });
}

/** Each side may go on sending after the other has finished. */
export function splice(a: Socket, b: Socket): void {
  for (const [from, to] of [
    [a, b],
    [b, a],
  ] as const) {
    from.allowHalfOpen = true;
    from.on('error', () => to.destroy()).pipe(to);
  }
}
