/** An interactive bash or zsh on a pseudo-terminal, with the environment that the editor would give it. */
import { type Running, until, type World } from './world';

const PROMPT = /<prompt (\d+) (\d+)>/g;
// biome-ignore lint/suspicious/noControlCharactersInRegex: the mark is an escape sequence
const END_MARK = /\x1b\]633;D;(\d+)/;

export interface Typed {
  /** As the editor would learn it. */
  code: number;
  output: string;
}

export class Terminal {
  screen = '';
  pid = 0;

  private constructor(private readonly running: Running) {
    running.child.stdout?.on('data', (text) => (this.screen += text));
  }

  static async open(world: World, shell: string, { env = { CLINE_ACTIVE: 'true' } as object, rc = '' } = {}) {
    const { terminal, promptCommand } = world.window.environment;
    world.files.write({
      '~/.bashrc': `PS1='<prompt $$ $?>'\n${rc}\nPROMPT_COMMAND='${promptCommand}'\${PROMPT_COMMAND-}\n`,
      '~/.zshrc': `setopt prompt_subst; PS1='<prompt $$ %?>'\n${rc}\n`,
    });
    const environment = { ...terminal, SCOPEGATE_WINDOW: '', TERM: 'xterm', SHELL: '/bin/sh', ...env };
    const start = `stty cols 100 rows 40; exec ${shell} ${shell === 'zsh' ? '-d' : ''} -i`;
    const opened = new Terminal(
      world.spawn('script', ['-qfec', start, '/dev/null'], { env: environment, input: null }),
    );
    opened.pid = Number((await until(() => [...opened.screen.matchAll(PROMPT)][0], 'a prompt'))[1]);
    world.window.update({ terminals: [opened.pid] });
    return opened;
  }

  type(text: string): void {
    this.running.child.stdin?.write(text);
  }

  /** Enters text as the editor does, and waits for `prompts` new prompts. */
  async enter(text: string, prompts = 1): Promise<Typed> {
    const from = this.screen.length;
    this.type(`${text.replaceAll('\n', '\r')}\r`);
    const output = () => this.screen.slice(from);
    const last = await until(() => [...output().matchAll(PROMPT)][prompts - 1]).catch(() => {
      throw new Error(`No prompt came after: ${JSON.stringify(output())}`);
    });
    return { code: Number(END_MARK.exec(output())?.[1] ?? last[2]), output: output() };
  }
}
