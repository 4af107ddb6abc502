/** Serves one request in the caller's own process, when no window does. What would ask is refused. */
import type { Output } from '../agents/agent';
import { Gate } from '../gate/gate';
import { inPlace } from '../gate/jobs';
import type { Environment } from '../host/scope';
import { Tickets } from './tickets';
import { visitFor } from './visit';
import type { Line, Request } from './wire';

export function serveAlone(request: Request, line: Line, env: Environment): Promise<Output> {
  // There is nobody to tell, and a stray line would spoil a hook's answer.
  const onError = (): void => {};
  const gate = new Gate({ env, run: inPlace, onError, staysOpen: request.kind === 'mcp' });
  return visitFor(request, { gate, tickets: new Tickets(), answerSeconds: () => 0, onError }).serve(line);
}
