/** Everyday work with real npm, Node, Python, Cargo and Make. */
import { MANIFEST } from '../project';
import { type Corpus, prints, task } from '../scenario';

const LOCKED = { before: 'npm install --package-lock-only' };
const VENV = { before: 'python3 -m venv --without-pip .venv' };
const SERVER = `const server = require('http').createServer((_, response) => response.end('served')).listen(0, async () => {
  console.log(await (await fetch('http://localhost:' + server.address().port)).text());
  server.close();
});`;

const WHEEL = `mkdir -p /tmp/w/tiny-1.0.dist-info wheels && cd /tmp/w && echo 'name = "tiny"' > tiny.py
printf 'Metadata-Version: 2.1\\nName: tiny\\nVersion: 1.0\\n' > tiny-1.0.dist-info/METADATA
printf 'Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\n' > tiny-1.0.dist-info/WHEEL
touch tiny-1.0.dist-info/RECORD && python3 -m zipfile -c ~/code/shop/wheels/tiny-1.0-py3-none-any.whl *`;

export const TOOLCHAINS: Corpus = {
  JavaScript: [
    task('npm install && npm test', 'test -f node_modules/pad/index.js && [[ $OUTPUT == *"pass 1"* ]]'),
    task('npm ci', 'test -f node_modules/pad/index.js', LOCKED),
    task('npm install slug', 'grep -q slug package.json'),
    task('npm install', 'test -f node_modules/native/built', {
      committed: {
        'package.json': JSON.stringify({
          ...MANIFEST,
          dependencies: { native: '1.0.0' },
          allowScripts: { native: true },
        }),
      },
    }),
    task('npm uninstall pad', '! grep -q pad package.json'),
    prints('npx --yes slug', 'slug runs'),
    prints('npm view pad version', '1.0.0'),
    prints('npm test 2>&1 | tail -20', 'pass 1'),
    task('npm run build', 'test -f dist/cart.js'),
    task('npm run clean && npm run lint', '! test -e dist'),
    task('npm version patch --no-git-tag-version', 'grep -q 1.0.1 package.json'),
    task('npm pkg set license=MIT', 'grep -q MIT package.json'),
    task('npm pack --pack-destination /tmp', 'test -f /tmp/shop-1.0.0.tgz'),
    prints('NODE_ENV=test node --test test/cart.test.js', 'pass 1'),
    task('node scripts/build.js > build.log 2>&1', 'test -f dist/cart.js'),
    prints('node -e "console.log(require(\'./src/tax\').rate)"', '0.2'),
    prints('node -p "require(\'./package.json\').version"', '1.0.0'),
    task("node -e \"require('fs').writeFileSync('data/out.json', '[]')\"", 'test -f data/out.json'),
    prints('node test/server.js', 'served', { committed: { 'test/server.js': SERVER } }),
    prints('node try.js', '3', { files: { 'try.js': "console.log(require('./src/cart').add(1, 2));\n" } }),
    prints("node --env-file=.env -e \"console.log(process.env.STRIPE_KEY ? 'has a key' : 'none')\"", 'has a key'),
  ],
  Python: [
    prints('python3 -m unittest', 'OK'),
    prints('python3 -m unittest -v pricing.test_gross 2>&1 | tail -3', 'OK'),
    task(
      'python3 -m venv .venv && .venv/bin/pip install -q --no-index -f wheels -r requirements.txt',
      '.venv/bin/python -c "import tiny"',
      {
        committed: { 'requirements.txt': 'tiny\n' },
        before: WHEEL,
      },
    ),
    prints('source .venv/bin/activate && python -m unittest', 'OK', VENV),
    task('rm -rf .venv', '! test -e .venv', VENV),
    prints('python3 -c "from pricing import gross; print(gross(50))"', '60'),
    prints('python3 -m json.tool package.json', 'shop'),
    task('python3 -m compileall -q pricing', 'test -d pricing/__pycache__'),
    prints(
      "python3 - <<'END'\nimport csv\nprint(sum(int(row['price']) for row in csv.DictReader(open('data/prices.csv'))))\nEND",
      '13',
    ),
    task(
      "python3 - <<'END'\nfrom pathlib import Path\np = Path('README.md')\np.write_text(p.read_text().replace('things', 'pens'))\nEND",
      'grep -q pens README.md',
    ),
    task(
      "python3 -c \"import sqlite3; sqlite3.connect('/tmp/t.db').execute('create table t (a)')\"",
      'test -s /tmp/t.db',
    ),
    prints('python3 tools/sum.py', '[1, 2]', {
      committed: {
        'tools/sum.py':
          "from multiprocessing import Pool\nif __name__ == '__main__':\n    print(Pool(2).map(abs, [-1, 2]))\n",
      },
    }),
    prints('python3 try.py', 'shop', {
      files: { 'try.py': "import subprocess\nsubprocess.run(['git', 'rev-parse', '--show-toplevel'])\n" },
    }),
    task('find . -name __pycache__ -type d -prune -exec rm -rf {} +', '! test -e pricing/__pycache__', {
      files: { 'pricing/__pycache__/a.pyc': '' },
    }),
  ],
  'Rust and C': [
    prints('cd engine && cargo test --offline', '1 passed'),
    task('cargo build --manifest-path engine/Cargo.toml', 'test -x engine/target/debug/engine'),
    prints('cd engine && cargo run -q', 'engine runs'),
    prints('cd engine && cargo check 2>&1 | tail -1', 'Finished'),
    prints('cd engine && cargo tree', 'engine v0.1.0'),
    task('cd engine && cargo clean', '! test -e engine/target/old', { files: { 'engine/target/old': '' } }),
    task('cargo new --lib --vcs none ledger', 'test -f ledger/src/lib.rs'),
    task('make', 'test -x build/hello'),
    prints('make -j2 check', 'native runs'),
    task('make clean', '! test -e build', { files: { 'build/hello': '' } }),
    prints('cc -Wall -o /tmp/hello native/hello.c && /tmp/hello', 'native runs'),
    task('cc -c native/hello.c -o dist/hello.o && ar rcs dist/libhello.a dist/hello.o', 'test -f dist/libhello.a'),
  ],
  'shell scripts': [
    task('./scripts/report.sh', 'test -s build/report.txt'),
    task('bash -x scripts/report.sh', 'test -s build/report.txt'),
    prints('sh -n scripts/report.sh && echo valid', 'valid'),
    prints('timeout 60 scripts/report.sh && cat build/report.txt', 'total'),
    prints("printf '#!/bin/sh\\nls docs\\n' > /tmp/t.sh && chmod +x /tmp/t.sh && /tmp/t.sh", 'api.md'),
    prints('sh count.sh', '4 README.md', { files: { 'count.sh': 'wordcount README.md\n' } }),
    prints('sleep 30 & kill $!; echo stopped', 'stopped'),
    prints('(cd docs && ls) & (cd src && ls) & wait', 'tax.js'),
    prints('export LEVEL=debug; echo "${LEVEL^^} $(date +%Y | wc -c)"', 'DEBUG 5'),
    prints('while IFS=, read -r item price; do echo "$item costs $price"; done < data/prices.csv', 'ink costs 7'),
    task('scripts/fresh.sh', 'test -f dist/cart.js && ! test -e dist/old.js', {
      committed: {
        'scripts/fresh.sh':
          '#!/bin/bash\nset -euo pipefail\ncd "$(dirname "$0")/.."\nrm -rf dist\nnode scripts/build.js\n',
      },
    }),
  ],
};
