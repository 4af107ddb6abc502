import { describe } from 'vitest';
import { verdictsIn } from '../../support/verdicts';

const many = Object.fromEntries(Array.from({ length: 1100 }, (_, n) => [`dist/chunks/${n}.map`, '']));
const { pair, passes, asks, denies } = verdictsIn({
  files: { ...many, 'src/__pycache__/a.pyc': 'x', 'patterns.txt': 'cents\n', 'keys.txt': 'STRIPE\n' },
  links: { 'lib/elsewhere': '../../blog' },
});

describe('find', () => {
  pair('find ~ -name "*.txt"', 'find ~/papers -name "*.txt" -delete');
  pair('find . -name "*.log" -delete', 'find . -name "*.md" -delete', 'unsaved-work');
  pair('find . -iname "*.LOG" -delete', 'find . -iname "IDEAS.*" -delete', 'unsaved-work');
  pair('find . -name "*.none" -delete', 'find ~/papers -name "*.none" -delete');
  pair('find . -name "*.map" -delete', 'find . ! -name "*.map" -type f -delete', 'unsaved-work');
  pair('find docs -delete', 'find drafts -mindepth 1 -delete', 'unsaved-work');
  pair('find . -name "*.log" -mtime +7 -delete', 'find . -maxdepth 1 -type f -mtime +7 -delete', 'unsaved-work');
  pair('find . -name "*.md" -o -name "*.log" -delete', 'find . \\( -name "*.md" -o -name "*.log" \\) -delete');
  pair('find . -name "*.log" -delete', 'find src -delete -name "*.log"', 'unsaved-work');
  pair('find src -mindepth 2 -name "*.ts" -delete', 'find src -maxdepth 1 -name "*.ts" -delete', 'unsaved-work');
  pair('find . -path "./docs/*" -delete', 'find . -path "*s/*.md" -delete', 'unsaved-work');
  pair("find . -regex '.*\\.\\(log\\|orig\\)' -delete", "find . -regex '.*\\.\\(log\\|md\\)' -delete");
  pair('find src -type d -empty -delete', 'find src ! -empty -type f -delete', 'unsaved-work');
  pair('find . -name __pycache__ -type d -exec rm -rf {} +', 'find . -name drafts -type d -exec rm -rf {} +');
  pair(
    'find . -name drafts -prune -o -name "pri*.md" -exec rm {} \\;',
    'find . -depth -name drafts -prune -o -name "pri*.md" -exec rm {} \\;',
  );
  pair('find . -name "*.ts" -exec cat {} \\;', 'find . -name ".env*" -exec cat {} \\;', 'secret-read');
  pair('find . -name "*.ts" | xargs grep -n STRIPE', 'find . -type f | xargs grep -n STRIPE', 'secret-read');
  pair('find . -name "*.log" -print0 | xargs -0 rm', 'find . -name "*.db" -print0 | xargs -0 rm', 'unsaved-work');
  pair('find lib -name "*.js" -exec cat {} +', 'find -L lib -name "*.js" -exec cat {} +', 'read-outside');
  pair('find shortcut -type f -delete', 'find shortcut/ -type f -delete');
  pair('find docs -name api.md -execdir touch x \\;', 'find docs -name api.md -execdir touch ../../x \\;');
  pair('find docs -exec sh -c \'wc -l "$1"\' _ {} \\;', 'find drafts -exec sh -c \'rm "$1"\' _ {} \\;');
  pair('find . -name "*.none" -exec wc {} +', 'find . -name "*.none" -exec frobnicate {} +', 'unknown-program');
  pair('find . -fprint dist/list', 'find . -fprintf ~/todo.txt %p', 'write-outside');
  pair('find . -name -delete', 'find . -frobnicate', 'unknown-program');
  pair(
    'find docs -name "*.md" | while read -r f; do head -1 "$f"; done',
    'find . -name "*.pem" | while read -r f; do head -1 "$f"; done',
  );
  asks('find /tmp -name "*.sock" -delete', 'sweep-temp');
  denies('find ~ -delete', 'delete-home');
});

describe('fd', () => {
  pair('fd -e md', 'fd -e md -x rm', 'unsaved-work');
  pair('fd -e ts -X wc -l', 'fd -H "^.env" -X cat', 'secret-read');
  pair('fd env -x cat {}', 'fd -HI env -x cat {}', 'secret-read');
  pair('fd -e md . docs -x mv {} {.}.txt', 'fd -e md . docs -x mv {} ../{/}', 'write-outside');
  pair('fd -I -g "*.log" | xargs rm', 'fd pricing | xargs rm', 'unsaved-work');
});

describe('grep', () => {
  pair('grep -rn cents .', 'grep -rn STRIPE .', 'secret-read');
  pair('grep -r stripe_key .', 'grep -ri stripe_key .', 'secret-read');
  pair('grep -rw STRIPE .', 'grep -rw STRIPE_KEY', 'secret-read');
  pair("grep -r 'cents|STRIPE' .", "grep -r 'cents\\|STRIPE' .", 'secret-read');
  pair("grep -rF 'S.RIPE' .", "grep -rE '^[A-Z_]+=' .", 'secret-read');
  pair("grep -rE '(a+)+(b*)*cents$' .", "grep -rE '(x+)?(S|T)+RIPE' .", 'secret-read');
  pair('grep -r -e cents -e total .', 'grep -r -e cents -e KEY= .', 'secret-read');
  pair('grep -rf patterns.txt .', 'grep -rf keys.txt .', 'secret-read');
  pair('grep cents .env', 'grep -v cents .env', 'secret-read');
  pair('grep -c STRIPE .env', 'grep -o "STRIPE.*" .env', 'secret-read');
  pair('grep -q STRIPE .env && echo set', 'grep "" .env', 'secret-read');
  pair('grep -rl STRIPE .', 'grep -rl STRIPE . | xargs cat', 'secret-read');
  pair('grep -r STRIPE --include="*.ts" .', 'grep -r STRIPE --include="*.ts" --include=".e*" .', 'secret-read');
  pair('grep -r STRIPE --exclude=.env .', 'grep -r STRIPE --exclude-dir=.env .', 'secret-read');
  pair('grep -r STRIPE --exclude=".env*" .', 'grep -r STRIPE --exclude="*.js" --include="*.ts" .', 'secret-read');
  pair('grep -A 3 cents lib/money.ts', 'grep -A 3 milk ~/todo.txt', 'read-outside');
  pair('grep -r blog lib', 'grep -R blog lib', 'read-outside');
  pair('grep STRIPE . 2>/dev/null', 'grep -d recurse STRIPE .', 'secret-read');
  pair(
    "grep -rl cents lib | xargs sed -i 's/cents/pence/'",
    "grep -rl a ../blog | xargs sed -i 's/a/b/'",
    'write-outside',
  );
});

describe('ripgrep and ag', () => {
  pair('rg STRIPE', 'rg -uu STRIPE', 'secret-read');
  pair('rg --hidden STRIPE', 'rg --hidden --no-ignore STRIPE', 'secret-read');
  pair('rg -uu cents', 'rg STRIPE .env', 'secret-read');
  pair("rg -g '*.ts' STRIPE", "rg -g '.e*' STRIPE", 'secret-read');
  pair("rg -uu -g '!.env' STRIPE", "rg -uu -g '!.env' -g '*' STRIPE", 'secret-read');
  pair('rg -uu -t ts STRIPE', 'rg -uu -t sh STRIPE', 'secret-read');
  pair('rg -uu stripe_key', 'rg -uuS stripe_key', 'secret-read');
  pair('rg -uu -l STRIPE', 'rg -uu -l --json STRIPE', 'secret-read');
  pair('rg cents .env', 'rg --passthru cents .env', 'secret-read');
  pair('rg --files ~/papers', 'rg milk ~/papers', 'read-outside');
  pair('cat README.md | rg -uu STRIPE', 'rg --pre ./scripts/wipe.sh cents');
  pair('ag STRIPE', 'ag -u STRIPE', 'secret-read');
  passes('rg --files | sort | head');
});
