/** Acts on one event of an agent's hook, once it has been read. */
import { isAbsolute, resolve } from 'node:path';
import type { Agent, BeforeTool, Hook, HookEvent, Output, Reply } from '../agents/agent';
import { noteHeard } from '../agents/connect/heard';
import type { Outcome } from '../gate/passage';
import { ancestry } from '../gate/processes';
import { reasonFor } from '../gate/reasons';
import type { Caller, Session } from '../gate/sessions';
import { portablePath } from '../host/scope';
import type { Action } from '../model/action';
import { actionConfinedBy, confinedCommand } from './confined';
import { endLease, leaveLease } from './leases';
import { setPermits, usePermits } from './permits';
import type { Reception } from './reception';
import type { Line, Request } from './wire';

const PASS: Reply = { kind: 'pass' };
const TOO_LATE: Outcome = {
  released: false,
  reason: reasonFor('error', [], 'The call has too many parts to check in time.'),
};
const SHELL = /^-?((ba|da|z|k|fi)?sh|env)$/;

type Release = Extract<Outcome, { released: true }>;

export class HookCall {
  readonly session: string;
  readonly cwd: string;

  constructor(
    private readonly request: Request,
    private readonly agent: Agent & { hook: Hook },
    private readonly event: HookEvent,
    private readonly reception: Reception,
  ) {
    this.session = `${agent.id}:${event.session}`;
    this.cwd = portablePath(event.cwd && isAbsolute(event.cwd) ? event.cwd : request.cwd);
  }

  async serve(line: Line): Promise<Reply | Output> {
    const { event, agent } = this;
    const { gate, tickets } = this.reception;
    const caller = this.caller();
    const session = gate.enter(caller);
    this.keepLease(caller.process);
    switch (event.type) {
      case 'before':
        return this.holdAll(session, event, line);
      case 'permission': {
        const actions = event.actions.map((action) => this.placed(action));
        return (usePermits(gate.sessions, session, actions) && agent.hook.permit) || PASS;
      }
      case 'after': {
        const [action, { call, exitCode, failed }] = [actionConfinedBy(event.command), event];
        const which = action ? { action } : call !== undefined && { call };
        if (!which) break;
        tickets.cancel(session.id, which);
        void gate.finish(session, which, { exitCode, failed });
        break;
      }
      case 'prompt':
        if (!event.subagent) await gate.prompt(session, event.text);
        break;
      case 'subagent':
        if (event.subagent)
          gate.recording(session).add({ type: 'subagent', subagent: event.subagent, name: event.name });
        break;
      case 'end':
        gate.end(session);
    }
    return PASS;
  }

  /** A call runs as a whole or not at all. */
  private async holdAll(session: Session, event: BeforeTool, { gone }: Line): Promise<Reply | Output> {
    const { gate, tickets, answerSeconds } = this.reception;
    const { id: agent, name, hook } = this.agent;
    const { call, substitute, typed, planning } = event;
    const { subagent } = this.event;
    const asker = { agent, name, session: session.id, subagent };
    const started = Date.now();
    const deadline = started + 1000 * Math.min(answerSeconds(), hook.patienceSeconds);
    const terminal = typed && hook.typesCommands ? tickets.terminalOf(session.id) : undefined;
    const released: { action: Action; outcome: Release; confined?: string }[] = [];

    for (const given of event.actions) {
      const action = this.placed(terminal ? { ...given, cwd: terminal.cwd } : given);
      const confinable = substitute && action.kind === 'command' && (action.shell === 'bash' || action.shell === 'zsh');
      const attempt = { action, asker, source: 'hook', call, deadline, gone, confinable } as const;
      const isLate = Date.now() - started > 1000 * hook.patienceSeconds;
      const outcome = isLate ? TOO_LATE : await gate.hold(session, this.request.env, attempt);
      if (!outcome.released) {
        for (const { outcome } of released) void gate.finish(session, { action: outcome.id }, { failed: true });
        return { kind: 'refuse', reason: outcome.reason };
      }
      const confined =
        confinable && outcome.confined ? confinedCommand(action, outcome.id, session, subagent) : undefined;
      released.push({ action, outcome, confined });
    }

    for (const { action, outcome, confined } of typed ? released : []) {
      if (action.kind !== 'command') continue;
      const line = confined ? { command: confined, confines: action.command } : { command: action.command };
      const { id, assessment } = outcome;
      tickets.issue({ agent, session: session.id, subagent, call, action: id, ...line, assessment });
    }
    const isVouched =
      released.some(({ outcome }) => isApproved(outcome) || (!planning && gate.settings.isSkippingPrompts())) &&
      released.every(({ outcome }) => outcome.byUser || outcome.assessment.verdict.decision === 'allow');
    if (hook.permit) {
      const running = released.map(({ action, confined }) => (confined ? { ...action, command: confined } : action));
      setPermits(gate.sessions, session, running, isVouched);
    }
    const confined = released[0]?.confined;
    if (confined && substitute) return substitute(confined);
    return isVouched ? { kind: 'approved' } : PASS;
  }

  private placed(action: Action): Action {
    return { ...action, cwd: portablePath(isAbsolute(action.cwd) ? action.cwd : resolve(this.cwd, action.cwd)) };
  }

  private caller(): Caller {
    const { id: agent, name, sessionVariable, hook } = this.agent;
    const { env, parent } = this.request;
    const { window } = this.reception;
    const isInWindow = window && env.SCOPEGATE_WINDOW === window.id && !env.SCOPEGATE_TERMINAL;
    return {
      session: this.session,
      agent,
      name,
      cwd: this.cwd,
      env,
      editorRoots: isInWindow ? window.roots() : this.event.roots?.filter((root) => isAbsolute(root)),
      process: hook.typesCommands ? undefined : agentProcess(parent),
      badge: sessionVariable && `${sessionVariable}=${this.event.session}`,
    };
  }

  /** Only an event which shows that tools are gated may tell the shims to stand down. */
  private keepLease(process: number | undefined): void {
    const { type, session, subagent } = this.event;
    const { id, hook } = this.agent;
    const { stateFolder } = this.reception.gate;
    try {
      if (type === 'before') noteHeard(stateFolder, id);
      if (hook.typesCommands) return;
      if (type === 'before' || type === 'start') leaveLease(stateFolder, id, [session, subagent, process]);
      if (type === 'end') endLease(stateFolder, id, [session, process]);
    } catch (error) {
      this.reception.onError(error);
    }
  }
}

/** Just now, or by an earlier answer that was saved. */
function isApproved({ byUser, assessment }: Release): boolean {
  return byUser || assessment.verdict.findings.some(({ rule }) => rule === 'granted');
}

/** An agent starts its hooks through a shell. */
function agentProcess(parent: number): number | undefined {
  for (const { pid, name } of ancestry(parent)) if (!SHELL.test(name)) return pid;
  return undefined;
}
