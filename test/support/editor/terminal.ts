/** A terminal, used the way an agent's extension uses one: through shell integration. */
import { stripVTControlCharacters } from 'node:util';
import type { Host } from './host';

type Window = Pick<Host, 'run'>;

export interface TerminalOptions {
  shell?: string;
  /** By default it carries an agent's marker. With `{}` it is a person's. */
  env?: Record<string, string>;
  name?: string;
  cwd?: string;
}

export interface Outcome {
  exitCode: number | undefined;
  /** Without escape sequences. */
  output: string;
}

/**
 * For calls of several lines in a shell where the editor's own script marks their start. On a busy machine the editor may
 * misread one, with or without Scopegate, and then never ends the call.
 */
export function onceMoreIfItHangs(work: () => Promise<void>): Promise<void> {
  return work().catch((error) => (error.message.includes('The call hangs') ? work() : Promise.reject(error)));
}

export class Terminal {
  private constructor(
    private readonly window: Window,
    readonly pid: number,
  ) {}

  static async open(window: Window, options: TerminalOptions): Promise<Terminal> {
    const { shell = 'bash', env = { CLINE_ACTIVE: 'true' }, name = shell, cwd } = options;
    const pid = await window.run(
      async (vscode, _, created) => {
        const terminal = vscode.window.createTerminal(created);
        terminal.show();
        for (let waited = 0; !terminal.shellIntegration; waited += 50) {
          if (waited > 90_000) throw new Error(`${created.shellPath} never got shell integration.`);
          await new Promise((resolve) => setTimeout(resolve, 50));
        }
        return terminal.processId;
      },
      { shellPath: shell, env, name, cwd },
    );
    return new Terminal(window, pid as number);
  }

  /** Resolves when the editor reports the command's end, as an agent's call would. It throws if that never comes. */
  async run(command: string): Promise<Outcome> {
    const running = this.window.run(
      async (vscode, _, pid, line) => {
        const pids = await Promise.all(vscode.window.terminals.map((terminal) => terminal.processId));
        const terminal = vscode.window.terminals[pids.indexOf(pid)];
        const execution = terminal.shellIntegration.executeCommand(line);
        let output = '';
        const read = (async () => {
          for await (const data of execution.read()) output += data;
        })();
        const exitCode = await new Promise<number | undefined>((resolve, reject) => {
          const timer = setTimeout(() => reject(new Error(`The call hangs: ${line}\n${output}`)), 60_000);
          const listener = vscode.window.onDidEndTerminalShellExecution((event) => {
            if (event.execution !== execution) return;
            clearTimeout(timer);
            listener.dispose();
            resolve(event.exitCode);
          });
        });
        await read;
        return { exitCode, output };
      },
      this.pid,
      command,
    );
    const { exitCode, output } = await running;
    return { exitCode, output: stripVTControlCharacters(output).replaceAll('\r', '') };
  }

  async show(): Promise<void> {
    await this.window.run(async (vscode, _, pid) => {
      for (const terminal of vscode.window.terminals) if ((await terminal.processId) === pid) terminal.show();
    }, this.pid);
  }

  /** Sends a line as if it were typed, without waiting. */
  async type(line: string): Promise<void> {
    await this.window.run(
      async (vscode, _, pid, text) => {
        // After a reload, terminals come back one by one.
        for (let waited = 0; waited < 60_000; waited += 100) {
          const terminals = [...vscode.window.terminals];
          const pids = await Promise.all(terminals.map((terminal) => terminal.processId));
          if (pids.includes(pid)) return terminals[pids.indexOf(pid)].sendText(text);
          await new Promise((resolve) => setTimeout(resolve, 100));
        }
        throw new Error(`No terminal has the process ${pid}.`);
      },
      this.pid,
      line,
    );
  }
}
