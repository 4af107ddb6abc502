/** The administrator's file, which a test can only put in a place of its own. */
import { expect, onTestFinished, test } from 'vitest';
import { judge } from '../../src/gate/judge';
import { createFacts } from '../../src/host/facts';
import { scopeFor } from '../../src/host/scope';
import { createFixtureHome } from '../support/fixture-home';

const FLOOR = JSON.stringify({ ask: { run: 'tickets *' }, deny: { connect: '*.example.com', write: 'vendor' } });
const LOOSE = JSON.stringify({ allow: { run: 'tickets *', connect: 'api.example.com', write: 'vendor/pad.js' } });

test.each([
  ['{}', 'tickets list', 'allow'],
  [FLOOR, 'tickets list', 'ask'],
  [FLOOR, 'curl https://api.example.com', 'deny'],
  [FLOOR, 'touch vendor/pad.js', 'deny'],
  ['{ "deny": ', 'ls', 'ask'],
])(
  "under %s, whatever the user's and the workspace's rules and grants allow, %s gets: %s",
  (floor, command, decision) => {
    const home = createFixtureHome({
      files: { '~/admin.json': floor, '~/.scopegate/rules.json': LOOSE, '.scopegate.json': LOOSE },
    });
    onTestFinished(home.remove);
    const facts = createFacts({ env: home.env, adminFile: home.path('~/admin.json'), assumeAccepted: true });
    const grants = ['fetch:api.example.com', 'run:tickets'];
    const action = { kind: 'command', command, cwd: home.workspace, shell: 'bash' } as const;
    expect(judge(action, { scope: scopeFor([home.workspace], home.env), facts, grants }).verdict.decision).toBe(
      decision,
    );
  },
);
