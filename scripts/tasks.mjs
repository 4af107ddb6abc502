/** What the npm scripts do. Each starts by installing what it needs. */
import { join, relative } from 'node:path';
import { startDemo } from './demo/start.mjs';
import { cacheFolder } from './editor/cache.mjs';
import { findEditor } from './editor/find.mjs';
import { isolation } from './editor/isolate.mjs';
import { build, packageExtension } from './package.mjs';
import { onPath, ROOT, run } from './run.mjs';
import { installDependencies, installSystemPackages, runTool } from './setup.mjs';

async function testInEditor(args) {
  const editors = { full: await findEditor({ withCopilot: true }), quick: await findEditor({ withCopilot: false }) };
  const setup = { editors, vsix: packageExtension(), cache: cacheFolder() };
  const env = { ...process.env, SCOPEGATE_TEST_SETUP: JSON.stringify(setup) };
  const needsScreen = editors.full.kind === 'desktop' && process.platform === 'linux' && onPath('xvfb-run');
  const vitest = [
    process.execPath,
    join(ROOT, 'node_modules/vitest/vitest.mjs'),
    'run',
    '-c',
    'vitest.editor.config.mjs',
  ];
  const [program, ...rest] = [...isolation(), ...(needsScreen ? ['xvfb-run', '-a'] : []), ...vitest, ...args];
  run(program, rest, { env });
}

const tasks = {
  start: async (args) => startDemo(await findEditor({ withCopilot: false }), packageExtension(), args),
  package: () => console.log(`Wrote ${relative(process.cwd(), packageExtension())}`),
  'test:editor': testInEditor,
  async test() {
    installSystemPackages();
    run('npm', ['run', 'lint']);
    run('npm', ['run', 'typecheck']);
    build();
    runTool('vitest/vitest.mjs', ['run']);
    await testInEditor([]);
  },
};

const [task, ...args] = process.argv.slice(2);
try {
  installDependencies();
  await tasks[task](args);
} catch (error) {
  console.error(`\n${error.message}`);
  process.exitCode = 1;
}
