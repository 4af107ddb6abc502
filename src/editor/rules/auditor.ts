/** Lint and replay run in the CLI, in a process of their own, so that no file or history can stall the editor. */
import { execFile } from 'node:child_process';
import { parse } from 'node:path';

const TIME_LIMIT = 120_000;
const OUTPUT_LIMIT = 64 * 1024 * 1024;
const EXIT_FINDINGS = 1;

export interface Run {
  input?: string;
  signal?: AbortSignal;
}

export class Auditor {
  constructor(private readonly script: string) {}

  /** Runs `scopegate ARGS` and returns what it prints. */
  text(args: string[], { input = '', signal }: Run = {}): Promise<string> {
    const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
    const options = {
      env,
      signal,
      cwd: parse(process.execPath).root,
      timeout: TIME_LIMIT,
      maxBuffer: OUTPUT_LIMIT,
      windowsHide: true,
    };
    return new Promise((resolve, reject) => {
      const child = execFile(process.execPath, [this.script, ...args], options, (error, stdout, stderr) => {
        if (!error || (error.code === EXIT_FINDINGS && stdout !== '')) return resolve(stdout);
        const said = stderr.replace(/^scopegate: /, '').split('\n')[0];
        reject(new Error(said || (error.killed ? 'Checking the rules took too long.' : error.message)));
      });
      // If it ends before it has read this, its exit tells why.
      child.stdin?.on('error', () => {}).end(input);
    });
  }

  async report<Report>(args: string[], run?: Run): Promise<Report> {
    return JSON.parse(await this.text([...args, '--json'], run));
  }
}
