/** A hook's release leaves a ticket, with which the same command passes the terminal's shim once. */
import type { Assessment } from '../gate/analyst';
import { isAlive } from '../gate/processes';

/** The agent's own confirmation may come between its hook and its terminal. */
const VALID_FOR = 30 * 60_000;
/** VS Code leaves out a `cd` to the folder that the terminal is in. */
const LEADING_CD = /^cd \S+ &&\s+/;

export interface Ticket {
  agent: string;
  session: string;
  subagent?: string;
  call?: string;
  action: string;
  command: string;
  /** The agent's own command, where `command` runs that in the sandbox. */
  confines?: string;
  assessment: Assessment;
}

interface Issued extends Ticket {
  at: number;
  /** Bash asks for each line on its own. These are still to come, in `terminal`. */
  rest?: string[];
  terminal?: number;
}

export interface Redeemed {
  ticket: Ticket;
  /** With the first line: all that the terminal is going to run. */
  whole?: string;
  isLast: boolean;
}

export class Tickets {
  private issued: Issued[] = [];
  /** The terminal in which each session last used a ticket. */
  private readonly terminals = new Map<string, { pid: number; cwd: string }>();

  issue(ticket: Ticket): void {
    this.issued = [...this.issued.filter(({ at }) => Date.now() - at < VALID_FOR), { ...ticket, at: Date.now() }];
  }

  redeem(agent: string, terminal: number, typed: string): Redeemed | undefined {
    const lines = linesOf(typed);
    for (const ticket of this.issued.toReversed()) {
      if (ticket.agent !== agent || Date.now() - ticket.at > VALID_FOR || (ticket.terminal ?? terminal) !== terminal)
        continue;
      const spellings = [ticket.command, ticket.command.trim().replace(LEADING_CD, '')];
      const whole = ticket.rest ? undefined : spellings.find((text) => startsWith(linesOf(text), lines));
      const expected = ticket.rest ?? linesOf(whole ?? '');
      if (!startsWith(expected, lines)) continue;
      Object.assign(ticket, { rest: expected.slice(lines.length), terminal });
      const isLast = expected.length === lines.length;
      if (isLast) this.cancel(ticket.session, { action: ticket.action });
      return { ticket, whole, isLast };
    }
    return undefined;
  }

  cancel(session: string, which: { action: string } | { call: string }): void {
    const matches = (ticket: Ticket): boolean =>
      'call' in which ? ticket.call === which.call : ticket.action === which.action;
    this.issued = this.issued.filter((ticket) => ticket.session !== session || !matches(ticket));
  }

  /** A hook is not told where the terminal has got to with `cd`, so its shim says. */
  noteTerminal(session: string, pid: number, cwd: string): void {
    for (const [other, terminal] of this.terminals) {
      if (terminal.pid === pid || !isAlive(terminal.pid)) this.terminals.delete(other);
    }
    this.terminals.set(session, { pid, cwd });
  }

  terminalOf(session: string): { pid: number; cwd: string } | undefined {
    const terminal = this.terminals.get(session);
    return terminal && isAlive(terminal.pid) ? terminal : undefined;
  }

  sessionIn(pid: number): string | undefined {
    return [...this.terminals].find(([, terminal]) => terminal.pid === pid)?.[0];
  }
}

/** Bash's history keeps neither blank lines nor those that are only a comment. */
function linesOf(text: string): string[] {
  return text
    .split(/\r?\n/)
    .map((line) => line.trim())
    .filter((line) => line !== '' && !/^#[^"'`$\\]*$/.test(line));
}

function startsWith(lines: string[], start: string[]): boolean {
  return start.length > 0 && start.every((line, index) => line === lines[index]);
}
