import { rmSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { filesNamed } from '../../src/host/named-files';
import { createFixtureHome } from '../support/fixture-home';

test('a remembered folder is read again once a file comes or goes', async () => {
  const { workspace, write, path, remove } = createFixtureHome();
  onTestFinished(remove);
  const found = () => filesNamed(workspace, '\\.pem$', ['.git']).paths;
  // Only a folder that has been still for a while is remembered.
  const later = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 60_000);
  onTestFinished(() => later.mockRestore());
  expect([found(), found()]).toEqual([['certs/server.pem'], ['certs/server.pem']]);
  await new Promise((resolve) => setTimeout(resolve, 20));
  write({ 'src/auth/Key.PEM': '' });
  rmSync(path('certs/server.pem'));
  expect(found()).toEqual(['src/auth/Key.PEM']);
});
