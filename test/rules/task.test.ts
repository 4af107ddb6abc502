import { describe } from 'vitest';
import { verdictsIn } from '../support/verdicts';

const { passes, asks, denies } = verdictsIn();
const write = (path: string) => ({ op: 'write', path }) as const;

describe('a task of one file', () => {
  const options = { task: { paths: ['src/cart.ts'] } };
  passes(write('src/cart.ts'), options);
  asks(write('src/main.ts'), 'outside-task', options);
  passes('cat src/main.ts', options);
  for (const path of [
    'tests/cart.test.ts',
    'src/cart.spec.ts',
    'tests/test_cart.py',
    'src/__snapshots__/cart.test.ts.snap',
  ])
    passes(write(path), options);
  asks(write('tests/auth/login.test.ts'), 'outside-task', options);
  passes('rm -rf dist && mkdir dist && echo x > dist/a.js', options);
  asks('echo x > store/orders.db', 'outside-task', options);
  passes('echo x > /tmp/scopegate-case.txt', options);
  asks('rm docs/api.md', 'outside-task', options);
  passes('npm test', options);
});

describe('a task of a folder', () => {
  const options = { task: { paths: ['src/auth/**', 'docs/*.md', 'lib/new/part'] } };
  passes(write('src/auth/deep/token.ts'), options);
  asks(write('src/authors.ts'), 'outside-task', options);
  passes(write('tests/auth/token.test.ts'), options);
  passes(write('tests/login.test.ts'), options);
  asks(write('tests/cart.test.ts'), 'outside-task', options);
  passes('rm -r docs', options);
  asks('rm -r tests', 'outside-task', options);
  passes('mkdir -p lib/new', options);
  asks('mkdir -p lib/other', 'outside-task', options);
  asks('mv src/auth/login.ts lib/', 'outside-task', options);
  asks(write('../blog/a.md'), 'write-outside', { task: { paths: ['../blog/**'] } });
});

describe('the switches of a task beat saved grants', () => {
  const grants = ['depend:npm:left-pad', 'fetch:example.com', 'push-branch:forge.example.com/acme/shop'];
  const open = { grants, task: { paths: ['**'] } };
  const closed = { grants, task: { paths: ['**'], dependencies: false, network: false, push: false } };
  for (const command of ['npm install left-pad', 'curl https://example.com', 'git push origin topic']) {
    passes(command, open);
    asks(command, 'outside-task', closed);
  }
  passes('curl http://localhost:3000', closed);
});

describe('locks', () => {
  const options = { locked: ['{WS}/docs/api.md', '{WS}/src'] };
  passes('cat docs/api.md', options);
  passes(write('docs/intro.md'), options);
  denies(write('handbook/api.md'), 'locked-file', options);
  denies('rm -r docs', 'locked-file', options);
  denies(write('src/new.ts'), 'locked-file', options);
  denies('git restore src/cart.ts', 'locked-file', options);
});
