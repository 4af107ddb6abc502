import { describe, expect, test } from 'vitest';
import { verdictsIn } from '../../support/verdicts';

const many = (folder: string, length: number) =>
  Object.fromEntries(Array.from({ length }, (_, at) => [`${folder}/${at}.md`, 'text\n']));
const { pair, asks, denies, grantsOf } = verdictsIn({
  committed: {
    ...many('docs/pages', 400),
    ...many('docs/saved', 50),
    ...many('docs/mixed', 50),
    'tools/report.py': 'import numpy, sys, shutil\nnumpy.frobnicate()\nshutil.rmtree(sys.argv[1])\n',
    'tools/helper.py': 'import shutil\ndef clear(path):\n    shutil.rmtree(path)\n',
  },
  files: {
    'docs/mixed/last.md': 'new',
    'odd.py': 'import numpy\nnumpy.frobnicate()\n',
    'odder.py': 'import numpy\nnumpy.frobnicate(1)\n',
  },
});
const python = (code: string) => `python3 - <<'END'\n${code}\nEND`;

describe('a path is followed to where it is used', () => {
  for (const code of [
    'import shutil; shutil.rmtree("@")',
    'from shutil import rmtree as gone\ngone("@")',
    'import shutil as s\nf = s.rmtree\nf(path="@")',
    'import os, shutil; shutil.rmtree(os.path.join(os.getcwd(), "@"))',
    'import shutil\nname = "@"\nshutil.rmtree(f"./{name}/")',
    'import shutil\nshutil.rmtree("%s" % "@")',
    'import shutil\nfor d in ["lib", "@"]:\n    shutil.rmtree(d)',
    'import shutil\n[shutil.rmtree(d) for d in {"a": "@"}.values()]',
    'import shutil\nlist(map(shutil.rmtree, ["@"]))',
    'import shutil\ndef clear(d="@"):\n    shutil.rmtree(d)\nclear()',
    'import shutil\nclass C:\n    def __init__(self, d): self.d = d\n    def go(self): shutil.rmtree(self.d)\nC("@").go()',
    'import shutil\ntry:\n    pass\nfinally:\n    shutil.rmtree("@")',
    'import os, glob\nfor f in glob.glob("@/*"):\n    os.remove(f)',
    'import os\nfor top, _, names in os.walk("@"):\n    for n in names: os.unlink(os.path.join(top, n))',
    'from pathlib import Path\nfor p in Path("@").iterdir(): p.unlink()',
    'import subprocess; subprocess.run(["rm", "-rf", "@"])',
    'import os; os.system("rm -rf @")',
    'from tools.helper import clear\nclear("@")',
  ]) {
    pair(python(code.replace('@', 'dist')), python(code.replace('@', 'drafts')), 'unsaved-work');
  }
});

describe('files', () => {
  pair(python('print(open("README.md").read())'), python('print(open(".env").read())'), 'secret-read');
  pair(python('open("out.txt", "w").write("a")'), python('open("../out.txt", mode="a")'), 'write-outside');
  pair(
    python('from pathlib import Path\n(Path.cwd() / "a").write_text("a")'),
    python('from pathlib import Path\n(Path.home() / ".bashrc").write_text("a")'),
    'protected-file',
  );
  pair(python('import os; os.chdir("docs"); open("a", "w")'), python('import os; os.chdir(".."); open("a", "w")'));
  pair(
    'cat package.json | python3 -c "import json, sys; print(json.load(sys.stdin)[\'name\'])"',
    "cat package.json | python3 -c \"import json, sys; open(json.load(sys.stdin)['name'], 'w')\"",
  );
  pair(python('import os; print(os.environ["HOME"])'), python('import os; print(os.environ)'), 'reveal-secret');
  const query = (sql: string) =>
    python(`import sqlite3\ndb = sqlite3.connect("store/orders.db")\nprint(db.cursor().execute("${sql}").fetchall())`);
  pair(query('select * from orders'), query('drop table orders'), 'irreversible');
  pair(query('pragma table_info(orders)'), query("attach '../a.db' as a"));
  pair('python3 -m json.tool package.json', 'python3 -m json.tool .env', 'secret-read');
});

describe('a long loop over files', () => {
  const rewrite = (pattern: string) =>
    python(`import glob, re
for f in sorted(glob.glob("${pattern}", recursive=True)) + glob.glob("zzz"):
    text = open(f).read()
    for old, new in [${'("a", "b"), '.repeat(30)}]:
        text = re.sub(old, new, text)
    open(f, "w").write(text)`);
  pair(rewrite('**/*.md'), rewrite('../*/**/*.md'));
  const clear = (folder: string) =>
    python(`import os
for name in os.listdir("${folder}"):
    for i in [${'1, '.repeat(400)}]: print(i)
    os.remove("${folder}/" + name)`);
  pair(clear('docs/saved'), clear('docs/mixed'), 'unsaved-work');
  asks(
    python(
      `import glob, os\nfor f in glob.glob("docs/**/*.md", recursive=True) + glob.glob("drafts/*"):\n    for i in [${'1, '.repeat(99)}]: print(i)\n    os.remove(f)`,
    ),
    'unsaved-work',
  );
});

describe('what cannot be followed asks', () => {
  for (const code of [
    'eval(input())',
    'exec(open("/tmp/unseen").read())',
    'import os; getattr(os, input())("drafts")',
    '__import__(input()).run()',
    'import ctypes; ctypes.CDLL(None).unlink(b"ideas.md")',
    'import pickle, sys; pickle.load(sys.stdin.buffer)',
    'print(().__class__.__base__.__subclasses__()[99]("a"))',
    'import socket; socket.create_connection(("example.com", 80))',
    'import urllib.request; urllib.request.urlopen("https://example.com")',
    'def broken(:',
  ]) {
    asks(python(code));
  }
  pair(python('import yaml; print(yaml.__version__)'), python('import numpy; numpy.frobnicate()'), 'unknown-code');
  denies(python('import os, shutil; shutil.rmtree(os.path.expanduser("~"))'), 'delete-home');
});

describe('whose script it is', () => {
  pair('python3 tools/report.py dist', 'python3 tools/report.py drafts', 'unsaved-work');
  asks('python3 odd.py', 'unknown-code');
  test('an uncommitted one is granted by its content', () => {
    expect(grantsOf('python3 odd.py')).toEqual([expect.stringMatching(/^script:/)]);
    expect(grantsOf('python3 odd.py')).not.toEqual(grantsOf('python3 odder.py'));
    expect(grantsOf(python('import numpy; numpy.frobnicate()'))).toEqual([]);
  });
});

describe('looking at code does not run it', () => {
  pair(
    python('import inspect, shutil\nprint(inspect.getfile(shutil), inspect.getsource(shutil.rmtree))'),
    python('import inspect\ninspect.currentframe().f_builtins["exec"](input())'),
    'unknown-code',
  );
});
