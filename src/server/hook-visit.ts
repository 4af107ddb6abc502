/** Serves an agent's hook. Agents run the tool when a hook fails, so every way out is an answer in their dialect. */

import { isAbsolute } from 'node:path';
import { AGENTS, agentNamed } from '../agents';
import { type Agent, type Hook, type HookEvent, type Output, type Payload, type Reply, SILENCE } from '../agents/agent';
import { isPayload } from '../agents/payload';
import { ancestry } from '../gate/processes';
import { reasonFor } from '../gate/reasons';
import type { Caller, Session } from '../gate/sessions';
import { causeOf } from '../host/errors';
import { portablePath } from '../host/scope';
import { confinedCommand } from './confined';
import { endLease, leaveLease } from './leases';
import type { Reception, Visit } from './reception';
import { type Line, MAX_FIELD_BYTES, type Request } from './wire';

const PASS: Reply = { kind: 'pass' };
const SHELL = /^-?((ba|da|z|k|fi)?sh|env)$/;

export function hookVisit(request: Request, reception: Reception): Visit {
  let agent = agentNamed(request.agent);
  let eventName = request.detail;
  try {
    const payload = parse(request.body);
    agent = [agent, ...AGENTS].find(({ hook }) => hook?.recognises(payload)) ?? agent;
    if (typeof payload.hook_event_name === 'string') eventName = payload.hook_event_name;
    const { hook } = agent;
    if (!hook) throw new Error(`Scopegate has no hook for "${agent.id}"`);
    const call = new HookCall(request, agent, hook, hook.read(payload, request.detail || undefined), reception);
    const serve = (line: Line): Promise<Output> =>
      call.serve(line).then(
        (reply) => ('kind' in reply ? hook.write(reply) : reply),
        (error) => {
          reception.onError(error);
          return faultAnswer(agent, eventName, error);
        },
      );
    return { session: call.session, cwd: call.cwd, serve };
  } catch (error) {
    const unread = new Error(`The hook's payload could not be read: ${causeOf(error)}.`);
    return { cwd: request.cwd, serve: async () => faultAnswer(agent, eventName, unread) };
  }
}

/** An event with no name may be one that gates. */
export function faultAnswer({ hook }: Agent, event: string, error: unknown): Output {
  const reason = reasonFor('error', [], causeOf(error));
  if (!hook) return { ...SILENCE, stderr: `${reason}\n`, code: 2 };
  return hook.write(event === '' || hook.gatingEvents.includes(event) ? { kind: 'refuse', reason } : PASS);
}

function parse(body: string | undefined): Payload {
  if (body === undefined) throw new Error(`it is larger than ${MAX_FIELD_BYTES / 1024 / 1024} MB`);
  const payload: unknown = JSON.parse(body.replace(/^\uFEFF/, ''));
  if (!isPayload(payload)) throw new Error('it is not a JSON object');
  return payload;
}

class HookCall {
  readonly session: string;
  readonly cwd: string;

  constructor(
    private readonly request: Request,
    private readonly agent: Agent,
    private readonly hook: Hook,
    private readonly event: HookEvent,
    private readonly reception: Reception,
  ) {
    this.session = `${agent.id}:${event.session}`;
    this.cwd = portablePath(event.cwd && isAbsolute(event.cwd) ? event.cwd : request.cwd);
  }

  async serve(line: Line): Promise<Reply | Output> {
    const { event, reception } = this;
    const { gate, tickets } = reception;
    const caller = this.caller();
    const session = gate.enter(caller);
    this.keepLease(caller.process);
    switch (event.type) {
      case 'before':
        return this.hold(session, event, line);
      case 'after':
        if (event.call === undefined) break;
        tickets.cancel(session.id, { call: event.call });
        void gate.finish(session, { call: event.call }, { exitCode: event.exitCode, failed: event.failed });
        break;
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

  private async hold(
    session: Session,
    { action: given, call, substitute }: Extract<HookEvent, { type: 'before' }>,
    { gone }: Line,
  ): Promise<Reply | Output> {
    const { gate, tickets, answerSeconds } = this.reception;
    const { id: agent, name } = this.agent;
    const { subagent } = this.event;
    const terminal = given.kind === 'command' ? tickets.terminalOf(session.id) : undefined;
    const action = { ...given, cwd: terminal?.cwd ?? (isAbsolute(given.cwd) ? portablePath(given.cwd) : this.cwd) };
    const deadline = Date.now() + 1000 * Math.min(answerSeconds(), this.hook.patienceSeconds);
    const asker = { agent, name, session: session.id, subagent };
    const confinable = substitute && action.kind === 'command' && (action.shell === 'bash' || action.shell === 'zsh');
    const outcome = await gate.hold(session, this.request.env, {
      action,
      asker,
      source: 'hook',
      call,
      deadline,
      gone,
      confinable,
    });
    if (!outcome.released) return { kind: 'refuse', reason: outcome.reason };
    const confined =
      confinable && outcome.confined ? confinedCommand(action, outcome.id, session, subagent) : undefined;
    if (this.hook.typesCommands && action.kind === 'command') {
      const { id, assessment } = outcome;
      const typed = confined ? { command: confined, confines: action.command } : { command: action.command };
      tickets.issue({ agent, session: session.id, subagent, call, action: id, ...typed, assessment });
    }
    if (confined && substitute) return substitute(confined);
    return outcome.byUser ? { kind: 'approved' } : PASS;
  }

  private caller(): Caller {
    const { id: agent, name, sessionVariable } = this.agent;
    const { env, parent } = this.request;
    const { window } = this.reception;
    return {
      session: this.session,
      agent,
      name,
      cwd: this.cwd,
      env,
      editorRoots: window && env.SCOPEGATE_WINDOW === window.id && !env.SCOPEGATE_TERMINAL ? window.roots() : undefined,
      process: this.hook.typesCommands ? undefined : agentProcess(parent),
      badge: sessionVariable && `${sessionVariable}=${this.event.session}`,
    };
  }

  private keepLease(process: number | undefined): void {
    if (this.hook.typesCommands) return;
    const keep = this.event.type === 'end' ? endLease : leaveLease;
    try {
      keep(this.reception.gate.stateFolder, this.agent.id, [this.event.session, process]);
    } catch (error) {
      this.reception.onError(error);
    }
  }
}

/** An agent starts its hooks through a shell. */
function agentProcess(parent: number): number | undefined {
  for (const { pid, name } of ancestry(parent)) if (!SHELL.test(name)) return pid;
  return undefined;
}
