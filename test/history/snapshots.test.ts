import { readdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { authorshipIn } from '../../src/history/session-log';
import { undoWarnings } from '../../src/history/snapshot';
import { MOST_BYTES } from '../../src/history/targets';
import { createStage } from '../support/history/stage';

test('what changed is recorded beside what was predicted, with surprises marked', async () => {
  const { run, service, session, workspace } = createStage();
  // Scopegate cannot see what `$(…)` will print.
  const id = await run(
    'echo new > README.md; $(echo dG91Y2ggZXh0cmE= | base64 -d); $(echo cm0gaWRlYXMubWQ= | base64 -d)',
  );
  const changes = (await service.detail(session, id))?.result?.changes ?? [];
  expect(changes.map(({ path, kind, surprise }) => [path.slice(workspace.length + 1), kind, surprise]).sort()).toEqual([
    ['README.md', 'modified', undefined],
    ['extra', 'created', true],
    ['ideas.md', 'deleted', true],
  ]);
  expect((await service.previewUndo({ session, id })).limits).toContain(
    `${workspace}/ideas.md changed with no copy saved beforehand.`,
  );
});

test.each([
  ['rm -rf drafts; echo new > README.md', undefined],
  ['git push origin topic', 'Undo cannot take this back'],
  ['git branch -D spike', 'Undo cannot restore commits'],
  ['curl -d @README.md https://example.com', 'what is sent to example.com'],
  ['frobnicate', 'only the files that are known beforehand'],
])('before %s is approved, the warning is %j', async (command, warning) => {
  const warnings = await undoWarnings(createStage().judged(command).verdict.effects);
  expect(warnings).toEqual(warning ? [expect.stringContaining(warning)] : []);
});

test('a file past the limit is named before approval, and is not overwritten unasked', async () => {
  const { path, judged, release } = createStage();
  truncateSync(path('store/orders.db'), MOST_BYTES + 1);
  const warnings = await undoWarnings(judged('rm store/orders.db').verdict.effects);
  expect(warnings).toEqual([expect.stringContaining('past the limit')]);
  expect((await release('echo > store/orders.db')).problem).toContain('past the limit');
});

test.runIf(process.platform === 'linux')('a name that is not UTF-8 is reported, not passed over', async () => {
  const { path, release } = createStage();
  writeFileSync(Buffer.from(`${path('drafts')}/caf\xe9`, 'latin1'), 'menu');
  expect((await release('rm -r drafts')).problem).toContain('not valid UTF-8');
});

test('a pipe is not read', async () => {
  const { shell, release } = createStage();
  shell('mkfifo drafts/pipe');
  expect((await release('rm -r drafts')).problem).toBeUndefined();
});

test('the same content is saved once, and verify notices a copy that was edited', async () => {
  const { run, files, service } = createStage();
  await run('cp ideas.md a; cp ideas.md b');
  await run('rm a b ideas.md');
  const copies = readdirSync(files.blobs);
  expect(copies).toHaveLength(1);
  writeFileSync(join(files.blobs, copies[0]), 'other');
  expect((await service.verify('full')).problems).toMatchObject([{ kind: 'edited' }]);
});

test("a file is the agent's own only while nobody else's work is in it", async () => {
  const { run, shell, home, session, path } = createStage();
  await run('mkdir made; echo a > made/kept; echo b > touched; mv ideas.md moved; echo c >> README.md');
  shell('echo mine >> touched');
  const isOwn = authorshipIn(join(home, '.scopegate'), session).madeByAgent;
  expect(['made', 'touched', 'moved', 'README.md'].filter((name) => isOwn(path(name)))).toEqual(['made']);
  shell('touch made/mine');
  expect(isOwn(path('made'))).toBe(false);
});

test.each([
  'API_TOKEN=«»; frobnicate "$API_TOKEN"',
  'frobnicate --password «»',
  'frobnicate "$SHOP_TOKEN"',
  'frobnicate "prefix-${SHOP_TOKEN}" > "$SHOP_TOKEN.txt"',
  'curl -H "Authorization: Bearer «»" https://example.com',
  'git push https://me:«»@example.com/a.git',
  'bash -c "mysql -p«» shop"',
  './deploy.sh',
])('no part of the record of %s holds the secret', (command) => {
  const secret = 'hunter2hunter2';
  const { judged, log, files } = createStage({
    env: { SHOP_TOKEN: secret },
    files: { 'deploy.sh': `#!/bin/sh\nDB_PASSWORD=${secret}\nfrobnicate $DB_PASSWORD\n` },
  });
  const { id, action, verdict } = judged(command.replace('«»', secret));
  log.record({ type: 'recheck', of: id, action, verdict, differences: [] });
  log.record({ type: 'prompt', text: `the password is ${secret}` });
  log.record({ type: 'decision', of: id, outcome: 'refused', by: 'user', note: `use token=${secret}` });
  expect(readFileSync(files.log, 'utf8')).not.toContain(secret);
});
