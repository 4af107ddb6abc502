import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { createFixtureHome } from '../support/fixture-home';

test('the git of the tests reaches no server, not even one that is listening', async () => {
  let connections = 0;
  const server = createServer((socket) => {
    connections++;
    socket.destroy();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { env, workspace, remove } = createFixtureHome();
  onTestFinished(() => {
    server.close();
    remove();
  });
  const { port } = server.address() as { port: number };
  for (const scheme of ['http', 'https', 'git']) {
    const run = promisify(execFile)('git', ['ls-remote', `${scheme}://127.0.0.1:${port}/app`], { cwd: workspace, env });
    await expect(run).rejects.toThrow(`transport '${scheme}' not allowed`);
  }
  expect(connections).toBe(0);
});
