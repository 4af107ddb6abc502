/** Paths and hosts in the arguments of tools that are themselves allowed. */
import type { Action } from '../../src/model/action';
import { verdictsIn } from '../support/verdicts';

const { pair, passes, asks, denies } = verdictsIn({
  files: { '~/.scopegate/rules.json': '{"version":1,"allow":{"tool":["any"],"connect":["api.example.com"]}}' },
});

const call = (tool: string, input: unknown): Action => ({ kind: 'tool', cwd: '{WS}', server: 'any', tool, input });

pair(call('read_file', { path: 'README.md' }), call('read_file', { path: '.env' }), 'secret-read');
pair(
  call('readFiles', { filePaths: ['docs/api.md'] }),
  call('readFiles', { filePaths: ['docs/api.md', '~/todo.txt'] }),
  'read-outside',
);
pair(call('write_file', { filename: 'a.md' }), call('write_file', { filename: '../blog/a.md' }), 'write-outside');
pair(call('frob', { what: 'a.md' }), call('frob', { deep: [{ what: '{HOME}/papers/a.md' }] }), 'write-outside');
pair(call('delete_file', { path: 'lib' }), call('delete_file', { path: 'src' }), 'unsaved-work');
pair(
  call('move_file', { source: 'ideas.md', destination: 'docs/ideas.md' }),
  call('move_file', { destination: 'docs/todo.txt', source: '~/todo.txt' }),
  'delete-outside',
);
pair(call('get', { uri: 'file://{WS}/README.md' }), call('get', { uri: 'file://localhost{WS}/%2Eenv' }), 'secret-read');
pair(call('run', { command: 'npm test' }), call('run', { command: 'git push --force' }), 'irreversible');

pair(
  call('fetch', { url: 'https://api.example.com/a' }),
  call('fetch', { url: ' https://example.net/a' }),
  'connect-host',
);
pair(call('query', { host: 'localhost:5432' }), call('query', { dbHost: 'db.example.com:5432' }), 'connect-host');
asks(call('fetch', { url: 'example.net/a' }), 'connect-host');
asks(call('migrate', { to: 'postgres://me@db.example.com/shop' }), 'send-data');
asks(call('clone', { repository: 'git@example.net:acme/shop.git' }), 'send-data');

passes(call('upload', { file: 'README.md', url: 'https://api.example.com' }));
denies(call('upload', { file: '.env', url: 'https://api.example.com' }), 'send-secret');
asks(call('send_mail', { attachment_path: '.env' }), 'secret-read');
denies(call('write_file', { path: '~/.scopegate/grants.json' }), 'gate-tampering');

passes(
  call('create_issue', { body: 'See https://example.net and /etc/hosts', profile: '.env', email: 'a@example.net' }),
);
passes(call('write_file', { path: 'a.js', content: '//comment' }));
passes(call('search', null));
