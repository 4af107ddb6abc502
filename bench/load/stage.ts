/** A window on a throwaway home, and agents that call it over the real channel. */
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import type { Output } from '../../src/agents/agent';
import { stateFolder } from '../../src/host/scope';
import { callWindow } from '../../src/server/client';
import { listWindows } from '../../src/server/directory';
import type { Request } from '../../src/server/wire';
import type { FixtureHome } from '../../test/support/fixture-home';
import type { Health } from './window';

export type Stage = Awaited<ReturnType<typeof openStage>>;

/** `finish` tells of the end of an action that was released. */
export type Answer = Output & { finish(): Promise<unknown> };

export async function openStage({ env, workspace: cwd }: FixtureHome) {
  const execArgv = ['--expose-gc', ...process.execArgv];
  const window = fork(join(import.meta.dirname, 'window.mjs'), [process.cwd(), cwd], { env, execArgv });
  await once(window, 'message');
  const [address] = listWindows(stateFolder(env));
  let calls = 0;

  async function call(request: Pick<Request, 'kind' | 'agent' | 'detail' | 'body' | 'env'>): Promise<Output> {
    const line = { say: (): void => {}, gone: new AbortController().signal };
    const result = await callWindow(address, { ...request, pid: process.pid, parent: process.pid, cwd }, line, false);
    return typeof result === 'string' ? { stdout: '', stderr: result, code: -1 } : result;
  }

  return {
    /** As Claude Code's hook. */
    async tool(session: string, name: string, input: object): Promise<Answer> {
      const fields = { session_id: session, cwd, tool_name: name, tool_input: input, tool_use_id: `call-${++calls}` };
      const hook = (event: string): Promise<Output> => {
        const body = JSON.stringify({ ...fields, hook_event_name: event });
        return call({ kind: 'hook', agent: 'claude', detail: event, body, env });
      };
      return { ...(await hook('PreToolUse')), finish: () => hook('PostToolUse') };
    },

    /** As the shim of `bash -c`. */
    async command(session: string, body: string): Promise<Answer> {
      const caller = { agent: 'bench', env: { ...env, SCOPEGATE_SESSION: session } };
      const output = await call({ ...caller, kind: 'string', detail: 'bash', body });
      return { ...output, finish: () => call({ ...caller, kind: 'exit', detail: output.stdout, body: '0' }) };
    },

    async health(): Promise<Health> {
      window.send('health');
      return (await once(window, 'message'))[0];
    },

    async close(): Promise<void> {
      window.disconnect();
      await once(window, 'exit');
    },
  };
}

export function spread(times: number[]): string {
  const sorted = times.toSorted((a, b) => a - b);
  const at = (share: number): string => sorted[Math.ceil(sorted.length * share) - 1].toFixed(0);
  return `median ${at(0.5)} ms, p99 ${at(0.99)} ms, slowest ${at(1)} ms`;
}
