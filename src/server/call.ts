/** Puts a request of the CLI's to a window, or serves it in this process if none answers. */
import type { Output } from '../agents/agent';
import { stateFolder } from '../host/scope';
import { callWindow } from './client';
import { byPreference, listWindows } from './directory';
import type { Request } from './wire';

export async function callGate(request: Request, gone = new AbortController().signal): Promise<Output> {
  const { env } = request;
  const line = { say: (): void => {}, gone };
  for (const window of request.body === undefined ? [] : byPreference(listWindows(stateFolder(env)), env, undefined)) {
    const result = await callWindow(window, request, line, false);
    gone.throwIfAborted();
    if (result === 'lost') break;
    if (result !== 'unreachable') return result;
  }
  const { serveAlone } = await import('./alone');
  return serveAlone(request, line, env);
}
