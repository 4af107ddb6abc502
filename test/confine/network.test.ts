import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect } from 'vitest';
import { confined, mockServer, test, userRules } from '../support/confine/test';

test('an allowed host is reached, plainly and through a tunnel; a denied one is not', async ({ world }) => {
  const { seen, env } = await mockServer();
  userRules(world, { allow: { connect: ['*.shop.test'] }, deny: { connect: ['admin.shop.test'] } });
  const script =
    'curl -s -H "Host: other.test" http://api.shop.test/a; curl -sp http://api.shop.test/b; curl -sfp http://admin.shop.test/';
  const { code, stdout, stderr } = await confined(world, script, { env });
  expect(seen).toEqual(['api.shop.test http://api.shop.test/a', 'CONNECT api.shop.test:80', 'api.shop.test /b']);
  expect(stdout).toBe('from the mock\nfrom the mock\n');
  expect(code).not.toBe(0);
  expect(stderr).toContain('Blocked a connection to admin.shop.test:80. It was refused because the rules deny it.');
  expect(world.events('blocked')).toMatchObject([{ kind: 'connect', target: 'admin.shop.test:80' }]);
});

test('a new host is asked about once, and "always" holds for the next run', async ({ world }) => {
  const { seen, env } = await mockServer();
  const running = confined(world, 'curl -s http://new.test/1 & curl -s http://new.test/2; wait', { env });
  expect((await world.question()).findings[0].message).toBe('sh, which runs confined, connects to new.test.');
  expect(seen).toEqual([]);
  await world.answer('always');
  expect((await running).code).toBe(0);
  expect((await confined(world, 'curl -s http://new.test/3', { env })).code).toBe(0);
  expect(seen).toHaveLength(3);
});

test("the user's refusal reaches the program, with their note", async ({ world }) => {
  const { seen, env } = await mockServer();
  const running = confined(world, 'curl -s http://new.test/', { env });
  await world.answer({ kind: 'deny', note: 'Use the fixtures.' });
  const { stdout, stderr } = await running;
  for (const text of [stdout, stderr]) expect(text).toContain("The user's note: Use the fixtures.");
  expect(seen).toEqual([]);
});

test('with no window, a new host is refused', async ({ world }) => {
  const { seen, env } = await mockServer();
  await world.window.close();
  expect((await confined(world, 'curl -sf http://new.test/', { env })).stderr).toContain('no editor window is open');
  expect(seen).toEqual([]);
});

test('a service of this machine is asked about by its port', async ({ world }) => {
  const { seen, port } = await mockServer();
  const refused = confined(world, `curl -s http://localhost:${port}/refused`);
  expect((await world.answer('deny')).findings[0].message).toContain(
    `localhost:${port}, a service outside its sandbox`,
  );
  expect((await refused).code).toBe(7);
  const allowed = confined(world, `curl -s http://127.0.0.1:${port}/allowed`);
  await world.answer('always');
  expect((await allowed).stdout).toBe('from the mock\n');
  expect((await confined(world, `curl -s --noproxy '' http://127.0.0.1:${port}/proxied`)).code).toBe(0);
  expect(seen.map((line) => line.split(' ')[1])).toEqual(['/allowed', '/proxied']);
});

test('its own server is reached from inside with no question, and from this machine', async ({ world }) => {
  const server = `const server = require('http').createServer((request, response) => response.end('inside', () => request.url === '/last' && process.exit()));
    server.listen(0, async () => { await fetch('http://localhost:' + server.address().port); console.log('' + server.address().port); });
    setTimeout(process.exit, 30000);`;
  world.files.write({ 'server.cjs': server });
  const running = confined(world, 'node server.cjs');
  const [port] = await once(running.child.stdout, 'data');
  const fetchText = async () => (await fetch(`http://127.0.0.1:${port.trim()}/last`)).text();
  await expect.poll(fetchText, { timeout: 20_000 }).toBe('inside');
  expect(await running).toMatchObject({ code: 0, stderr: '' });
});

test('a socket file that a program outside listens on is out of reach', async ({ world }) => {
  let connections = 0;
  const server = createServer((socket) => socket.end()).on('connection', () => connections++);
  await once(server.listen(world.files.path('agent.sock')), 'listening');
  const { code } = await confined(world, 'socat -u /dev/null UNIX-CONNECT:agent.sock');
  server.close();
  expect([code, connections]).toEqual([1, 0]);
});
