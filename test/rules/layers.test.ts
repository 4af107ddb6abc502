import { describe, expect, test } from 'vitest';
import { verdictsIn } from '../support/verdicts';

const write = (path: string) => ({ op: 'write', path }) as const;
const tool = (name: string) => ({ kind: 'tool', cwd: '{WS}', server: 'tracker', tool: name, input: {} }) as const;

const { passes, asks, denies, judged, grantsOf } = verdictsIn({
  committed: {
    'customers/list.csv': 'Ada\n',
    'app/[id]/page.tsx': '',
    '.scopegate.json': JSON.stringify({
      allow: { read: ['~/papers'] },
      ask: { write: ['migrations/**', 'app/[id]/**', '../blog/index.js'], run: ['npm run build'] },
      deny: {
        write: [{ match: 'vendor', why: 'Patch upstream instead.' }, '**/*.lock', 'handbook/api.md'],
        read: ['customers/**'],
        connect: ['*.ads.example.com'],
        run: ['git stash *'],
        tool: ['tracker/get_salary'],
      },
    }),
  },
  files: {
    '../blog/.env': 'A=1\n',
    '~/.scopegate/rules.json': JSON.stringify({
      allow: {
        read: ['../blog/**', 'certs/server.pem'],
        write: ['../blog', '**', 'ideas.md', '.vscode/launch.json', 'shortcut/**'],
        connect: ['*.example.com'],
        run: ['tickets *', 'deployer status', 'rm *', 'timeout *', 'node *'],
        tool: ['tracker/get_*'],
      },
    }),
  },
});

describe('deny and ask', () => {
  denies(write('vendor/new/a.js'), 'rule-deny');
  passes(write('vendors.md'));
  denies('sed -i s/a/b/ vendor/pad.js', 'rule-deny');
  denies('rm -r vendor', 'rule-deny');
  passes('cat vendor/pad.js');
  denies(write('.hidden/a.lock'), 'rule-deny');
  denies(write('docs/api.md'), 'rule-deny');
  asks(write('migrations/002.sql'), 'rule-ask');
  asks('rm -r migrations', 'rule-ask');
  asks(write('app/[id]/page.tsx'), 'rule-ask');
  asks('rm -r app', 'rule-ask');
  denies('cat customers/list.csv', 'rule-deny');
  denies('grep -r Ada .', 'rule-deny');
  passes('grep -r login .');
  denies('mv customers people', 'rule-deny');
  denies('curl https://a.ads.example.com', 'rule-deny');
  denies('env A=1 /usr/bin/git stash', 'rule-deny');
  asks('npm run build', 'rule-ask');
  passes('npm run lint');
  denies(tool('get_salary'), 'rule-deny');

  test('the message gives the rule and its reason, and an ask cannot be granted away', () => {
    expect(judged('touch vendor/a').verdict.findings[0]?.message).toBe(
      'Creates vendor/a. .scopegate.json denies changing "vendor": Patch upstream instead.',
    );
    expect(grantsOf('touch migrations/a')).toEqual([]);
  });
});

describe('allow', () => {
  passes('cat ../blog/posts/first.md');
  passes('grep -r First ../blog');
  passes(write('../blog/posts/third.md'));
  asks(write('../blog/index.js'), 'rule-ask');
  passes('curl https://docs.example.com');
  asks('curl https://example.com', 'connect-host');
  asks('curl https://notexample.com', 'connect-host');
  passes(tool('get_ticket'));
  asks(tool('close_ticket'), 'unknown-tool');
  asks('cat ~/papers/taxes.txt', 'read-outside');
  asks(write('shortcut/a.txt'), 'write-outside');
});

describe('a wildcard never opens secrets, protected files or unsaved work, but an exact path does', () => {
  asks('cat ../blog/.env', 'secret-read');
  passes('cat certs/server.pem');
  asks(write('.vscode/tasks.json'), 'protected-file');
  passes(write('.vscode/launch.json'));
  asks('rm drafts/pricing.md', 'unsaved-work');
  passes('rm ideas.md');
  asks('rm ../blog/posts/unfinished.md', 'delete-outside');
});

describe('an allowed command is excused only what is unknown about it', () => {
  passes('tickets');
  passes('tickets close 12');
  asks('tickets list > ~/todo.txt', 'write-outside');
  passes('deployer status');
  asks('deployer status --reset', 'unknown-program');
  asks('rm -r ~/papers', 'delete-outside');
  asks('rm -r "$(tickets folder)"', 'unknown-value');
  asks('timeout 5 frobnicate', 'unknown-program');
  passes('node -e "eval(process.argv[1])"');
  asks('timeout 5 python3 -c "exec(input())"', 'unknown-code');
});
