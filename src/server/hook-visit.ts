/** Serves an agent's hook. Agents run the tool when a hook fails, so every way out is an answer in their dialect. */

import { AGENTS, agentNamed } from '../agents';
import { type Agent, type Output, type Payload, refusal } from '../agents/agent';
import { isProbe, probeAnswer } from '../agents/connect/probe';
import { isPayload } from '../agents/payload';
import { reasonFor } from '../gate/reasons';
import { causeOf } from '../host/errors';
import { HookCall } from './hook-call';
import type { Reception, Visit } from './reception';
import { type Line, MAX_FIELD_BYTES, type Request } from './wire';

export function hookVisit(request: Request, reception: Reception): Visit {
  const registered = agentNamed(request.agent);
  let agent = registered;
  let payload: Payload | undefined;
  const answering = (output: Output): Visit => ({ cwd: request.cwd, serve: async () => output });
  try {
    const given = parse(request.body);
    payload = given;
    agent = [registered, ...AGENTS].find(({ hook }) => hook?.recognises(given)) ?? registered;
    const { hook } = agent;
    if (!hook) throw new Error(`Scopegate has no hook for "${agent.id}"`);
    if (isProbe(given)) return answering(hook.write({ kind: 'refuse', reason: probeAnswer(given) }));
    const event = hook.read(given, request.detail || undefined);
    if (event.type !== 'before' && registered.hook?.gatingEvents.includes(request.detail))
      throw new Error('it is not the call of a tool');

    const call = new HookCall(request, { ...agent, hook }, event, reception);
    const answer = async (line: Line): Promise<Output> => {
      try {
        const reply = await call.serve(line);
        return 'kind' in reply ? hook.write(reply, given) : reply;
      } catch (error) {
        reception.onError(error);
        return faultAnswer(agent, event.type === 'before', error, given);
      }
    };
    const serve = (line: Line): Promise<Output> =>
      reception.echoes?.once([agent.id, event], registered.id, () => answer(line)) ?? answer(line);
    return { session: call.session, cwd: call.cwd, serve };
  } catch (error) {
    const unread = new Error(`The hook's payload could not be read: ${causeOf(error)}.`);
    const named = [request.detail, payload?.hook_event_name];
    return answering(faultAnswer(agent, mayGate(named), unread, payload));
  }
}

/** `names` are what the event is called. One with no name may be one that gates. */
export function mayGate(names: unknown[]): boolean {
  const given = names.filter(Boolean);
  return given.length === 0 || AGENTS.some(({ hook }) => hook?.gatingEvents.some((event) => given.includes(event)));
}

/** A fault at an event that stops no tool must not block the agent. */
export function faultAnswer({ hook }: Agent, gates: boolean, error: unknown, payload?: Payload): Output {
  const reason = reasonFor('error', [], causeOf(error));
  return hook?.write(gates ? { kind: 'refuse', reason } : { kind: 'pass' }, payload) ?? refusal(reason);
}

function parse(body: string | undefined): Payload {
  if (body === undefined) throw new Error(`it is larger than ${MAX_FIELD_BYTES / 1024 / 1024} MB`);
  const payload: unknown = JSON.parse(body.replace(/^\uFEFF/, ''));
  if (!isPayload(payload)) throw new Error('it is not a JSON object');
  return payload;
}
