/** Runs programs for the editor. */
import { type ChildProcess, execFile } from 'node:child_process';

const OUTPUT_LIMIT = 64 * 1024 * 1024;

export interface Launch {
  program: string;
  args: string[];
  /** In milliseconds. */
  timeout: number;
  env?: NodeJS.ProcessEnv;
  cwd?: string;
  input?: string;
}

export interface Ended {
  stdout: string;
  stderr: string;
  /** `code` is the exit code, or why it did not start: `ENOENT`. */
  failure?: { message: string; code?: string | number | null; killed?: boolean };
}

const running = new Map<string, ChildProcess>();

export function runProgram(id: string, { program, args, input = '', ...options }: Launch): Promise<Ended> {
  return new Promise((resolve) => {
    const settings = { ...options, maxBuffer: OUTPUT_LIMIT, windowsHide: true };
    const child = execFile(program, args, settings, (error, stdout, stderr) => {
      running.delete(id);
      const failure = error ? { message: error.message, code: error.code, killed: error.killed } : undefined;
      resolve({ stdout, stderr, failure });
    });
    running.set(id, child);
    // If it ends before it has read this, its exit tells why.
    child.stdin?.on('error', () => {}).end(input);
  });
}

export function stopProgram(id: string): void {
  running.get(id)?.kill();
}
