/** An MCP call that a hook has released reaches the proxy next. It must not be asked about twice. */
import type { ToolAction } from '../model/action';
import type { Assessment } from './analyst';
import { canonical } from './pins/pin';
import { plain } from './pins/servers';
import type { Session } from './sessions';

/** The agent may show a prompt of its own in between. */
const KEPT_FOR = 10 * 60_000;
const MOST_KEPT = 100;

export interface Handover {
  session: Session;
  action: ToolAction;
  assessment: Assessment;
}

export class Handovers {
  private open: (Handover & { call?: string; at: number })[] = [];

  add(handover: Handover, call: string | undefined): void {
    this.open = [...this.open.slice(1 - MOST_KEPT), { ...handover, call, at: Date.now() }];
  }

  /** The call has ended, so it did not go through a proxy. */
  cancel(session: string, call: string): void {
    this.open = this.open.filter((each) => each.session.id !== session || each.call !== call);
  }

  /** Each serves once, for the same server, tool and arguments. */
  take(proxied: ToolAction, isCaller: (session: Session) => boolean): Handover | undefined {
    const index = this.open.findIndex(
      ({ session, action, at }) => Date.now() - at < KEPT_FOR && keyOf(action) === keyOf(proxied) && isCaller(session),
    );
    return index < 0 ? undefined : this.open.splice(index, 1)[0];
  }
}

function keyOf({ server, tool, input }: ToolAction): string {
  return `${plain(server === undefined ? tool : `${server}_${tool}`)} ${canonical(input ?? {})}`;
}
