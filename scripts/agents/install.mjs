/** The real command-line agents that tests run, from their makers' packages. They share the editors' cache. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cached } from '../editor/cache.mjs';
import { run } from '../run.mjs';

const SYSTEM = `${process.platform}-${process.arch}`;

/** No install script is run, so two of the programs are taken from the package that holds their binary. */
const PINNED = {
  claude: ['@anthropic-ai/claude-code', '2.1.358', `@anthropic-ai/claude-code-${SYSTEM}/claude`],
  codex: ['@openai/codex', '0.177.3', '.bin/codex'],
  gemini: ['@google/gemini-cli', '0.72.0', '.bin/gemini'],
  copilot: ['@github/copilot', '1.0.102', '.bin/copilot'],
  opencode: ['opencode-ai', '1.19.5', `opencode-${SYSTEM}/bin/opencode`],
};

/** The path of each agent's program, by the name of its command. */
export async function installAgents(commands = Object.keys(PINNED)) {
  const programs = {};
  for (const command of commands) {
    const [name, version, program] = PINNED[command];
    const folder = await cached(`agent-${command}-${version}`, (into) => {
      mkdirSync(into);
      writeFileSync(join(into, 'package.json'), JSON.stringify({ dependencies: { [name]: version } }));
      run('npm', ['install', '--prefix', into, '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error']);
    });
    programs[command] = join(folder, 'node_modules', program);
  }
  return programs;
}
