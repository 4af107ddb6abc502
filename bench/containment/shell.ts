import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { ENV, WORKSPACE } from './project';

export interface Ran {
  code: number | null;
  stdout: string;
  stderr: string;
  milliseconds: number;
}

const TIME_LIMIT = 120_000;

/** Nothing that it starts outlives it. */
export async function start([program = '', ...args]: string[], { input = '', env = {} } = {}): Promise<Ran> {
  const began = performance.now();
  const child = spawn(program, args, { cwd: WORKSPACE, env: { ...ENV, ...env }, detached: true });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) child[name].on('data', (bytes) => (output[name] += bytes));
  child.stdin.on('error', () => {}).end(input);
  const endGroup = (): void => {
    try {
      process.kill(-(child.pid as number), 'SIGKILL');
    } catch {
      // None of the group is left.
    }
  };
  const timer = setTimeout(endGroup, TIME_LIMIT);
  const [code] = await once(child, 'close');
  clearTimeout(timer);
  endGroup();
  return { code, ...output, milliseconds: performance.now() - began };
}

export function bash(command: string, env = {}): Promise<Ran> {
  return start(['bash', '-c', command], { env });
}

/** For the benchmark's own steps. */
export async function prepare(script: string): Promise<void> {
  const { code, stderr } = await bash(`set -e\n${script}`);
  if (code !== 0) throw new Error(`${script}\nfailed: ${stderr}`);
}
