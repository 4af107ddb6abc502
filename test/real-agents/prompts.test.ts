/** One question, not two. With their own prompts on and nobody to answer them, these agents refuse what would prompt. */
import { expect } from 'vitest';
import { claude, codex, copilot } from '../support/agents/real';
import { answerAll, runAgent } from '../support/agents/run';
import { test } from '../support/gate/test';

test.for([claude, codex, copilot])(
  '$id does not ask again what was approved, and asks about work in scope until the setting is on',
  async (agent, { world }) => {
    const asked = answerAll(world, (action) => (action.includes('approved') ? 'once' : 'deny'));
    const both = (name: string) => [
      (agent.promptedShell ?? agent.shell)(`touch ${name}-command`),
      agent.write(world.files.path(`${name}-edit`), 'text'),
    ];
    const told = await runAgent(
      world,
      agent,
      [
        ...both('prompted'),
        ...both('../blog/approved'),
        () => world.controls.setSkippingPrompts(true),
        ...both('skipped'),
        ...both('../blog/denied'),
      ],
      { args: agent.prompting ?? [] },
    );
    const made = (name: string) => ['command', 'edit'].filter((kind) => world.exists(`${name}-${kind}`));
    expect(['prompted', '../blog/approved', 'skipped', '../blog/denied'].map(made)).toEqual([
      [],
      ['command', 'edit'],
      ['command', 'edit'],
      [],
    ]);
    expect(told.slice(0, 2).join()).not.toContain('Scopegate');
    expect(asked).toHaveLength(4);
  },
);
