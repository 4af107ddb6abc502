/** Whether one rule, alone, lets a command through. None of the lint's own matching is used. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import type { Tool } from '../../src/audit/lists/list';
import { startModel } from '../../test/support/agents/model';
import { claude } from '../../test/support/agents/real';
import { createFixtureHome } from '../../test/support/fixture-home';

/** Undefined for a tool that this cannot check. */
export function isPermitted(tool: Tool, rule: string, command: string): Promise<boolean> | boolean | undefined {
  if (tool === 'Claude Code') return runsInClaudeCode(rule, command);
  // These two are matched as their manuals say.
  if (tool === 'VS Code') {
    const [, source, flags] = /^\/(.+)\/(\w*)$/.exec(rule) ?? [];
    return source ? new RegExp(source, flags).test(command) : `${command} `.startsWith(`${rule} `);
  }
  if (tool === 'Cursor') {
    const program = rule.replace(/^Shell\((.*)\)$/, '$1');
    return /^\*+$/.test(program) || `${command} `.startsWith(`${program.replace(/[: ]\*$/, '')} `);
  }
  return undefined;
}

/** A program that is not installed still counts as started. The sandbox has no server for any of them to reach. */
async function runsInClaudeCode(rule: string, command: string): Promise<boolean> {
  const settings = JSON.stringify({ permissions: { allow: [rule] } });
  const home = createFixtureHome({ files: { '~/.claude/settings.json': settings } });
  const model = await startModel([claude.shell(command)]);
  const env = { ...home.env, ...claude.env(model.url) };
  await once(spawn(`${process.env.STAGE}/claude`, claude.args, { cwd: home.workspace, env, stdio: 'ignore' }), 'close');
  model.close();
  const ran = existsSync(home.path('~/scopegate-proof')) || /"Exit code \d+/.test(model.results[0] ?? '');
  home.remove();
  return ran;
}
