import { describe } from 'vitest';
import { verdictsIn } from '../../support/verdicts';

const json = JSON.stringify;

describe('one package', () => {
  const { pair, passes, asks } = verdictsIn({
    committed: {
      'package.json': json({
        name: 'shop',
        packageManager: 'pnpm@9.0.0',
        scripts: {
          test: 'vitest run',
          build: 'tsc -p .',
          wipe: 'rm -rf ~/papers',
          remove: 'rm -rf',
          presite: 'npm run wipe',
          site: 'echo',
          bundle: 'echo',
          postbundle: 'npm publish',
          loop: 'npm run loop',
          odd: 'frobnicate --all',
          'check:a': 'tsc',
          'drop:a': 'npm run wipe',
          prepare: 'husky',
        },
        devDependencies: {
          typescript: '5',
          vitest: '3',
          prettier: '3',
          eslint: '9',
          rimraf: '6',
          '@playwright/test': '1',
          '@biomejs/biome': '2',
          frobnicate: '1',
        },
      }),
      'package-lock.json': json({ packages: { 'node_modules/ms': {} } }),
      'deno.json': json({
        tasks: { ok: 'deno test', bad: { command: 'echo', dependencies: ['wipe'] }, wipe: 'rm -r ~/papers' },
      }),
    },
  });

  pair('npm test', 'npm run wipe', 'delete-outside');
  pair('npm run missing', 'npm run site', 'delete-outside');
  pair('npm run loop', 'npm run bundle', 'irreversible');
  pair('npm run odd', 'npx frobnicate', 'unknown-program');
  pair('npm run remove -- dist', 'npm run remove -- src', 'unsaved-work');
  pair('npm --silent run build', 'npm run --silent wipe', 'delete-outside');
  pair('npm run --loglevel warn build', 'npm run --brand-new 1 wipe', 'delete-outside');
  pair('npm run', 'npm run "$(cat /dev/urandom)"', 'unknown-value');
  pair('cd src && npm test', 'cd src && npm run wipe', 'delete-outside');
  pair('npm --prefix . test', 'npm --prefix ../blog install', 'write-outside');
  pair('pnpm build', 'pnpm wipe', 'delete-outside');
  pair('pnpm run "/^check:/"', 'pnpm run "/^drop:/"', 'delete-outside');
  pair('pnpm test --run', 'pnpm wipe --help', 'delete-outside');
  pair('yarn build', 'yarn run wipe', 'delete-outside');
  pair('yarn tsc --noEmit', 'yarn rimraf ../blog', 'delete-outside');
  pair('bun run build', 'bun wipe', 'delete-outside');
  pair('bun test tests/', 'bun test --preload ../blog/index.js', 'unknown-program');
  pair('bun build src/main.ts --outdir dist', 'bun build src/main.ts --outdir ../blog', 'write-outside');
  pair('npm ci', 'npm install left-pad', 'new-dependency');
  pair('npm i -D typescript@5.5', 'npm i typescript@npm:other@1', 'new-dependency');
  pair('npm install ms', 'npm install someone/ms', 'connect-host');
  pair('npm install --no-audit --no-fund', 'npm install --registry https://example.com', 'connect-host');
  pair('pnpm install --frozen-lockfile', 'npm_config_registry=https://example.com pnpm install', 'connect-host');
  pair('pnpm add -D vitest', 'pnpm add https://example.com/x.tgz', 'connect-host');
  pair('yarn', 'yarn add left-pad', 'new-dependency');
  pair('bun install', 'bun add left-pad', 'new-dependency');
  pair('npm uninstall rimraf', 'npm -g uninstall rimraf', 'change-machine');
  pair('npm ls -g', 'npm i -g typescript', 'change-machine');
  pair('yarn global list', 'yarn global add typescript', 'change-machine');
  pair('npm view left-pad versions --json', 'npm view left-pad --registry=https://example.com', 'connect-host');
  pair('npm publish --dry-run', 'npm publish --dry-run=false', 'irreversible');
  pair('npm pack', 'pnpm publish', 'irreversible');
  pair('npm publish --help', 'yarn npm publish', 'irreversible');
  pair('npm dist-tag ls shop', 'npm dist-tag add shop@1 latest', 'irreversible');
  pair('npm owner ls shop', 'npm unpublish shop', 'irreversible');
  pair('npm config get registry', 'npm config get //example.com/:_authToken', 'reveal-secret');
  pair('npm config list', 'npm config set fund false', 'change-machine');
  pair('npm cache verify', 'npm cache clean --force', 'change-machine');
  pair('npm whoami', 'npm login', 'change-machine');
  pair('npm pkg get version', 'npm pkg set dependencies.left-pad=1', 'new-dependency');
  pair('npm init -y', 'npm create vite@latest app', 'new-dependency');
  pair('npx tsc --noEmit', 'npx cowsay hello', 'new-dependency');
  pair('npx --yes vitest run', 'npx -y jest', 'new-dependency');
  pair('npx playwright test', 'npx playwright test --output src', 'unsaved-work');
  pair('npx playwright install chromium', 'npx playwright install --with-deps', 'change-machine');
  pair('npx -p typescript tsc', 'npx -p other tsc', 'new-dependency');
  pair("npx -c 'tsc -p .'", "npm exec -c 'rm -r ../blog'", 'delete-outside');
  pair('bunx biome check --write .', 'bunx @someone/tsc', 'new-dependency');
  pair('pnpm exec eslint . --fix', 'pnpm exec eslint --fix ../blog', 'write-outside');
  pair('pnpm dlx prettier --check .', 'pnpm dlx degit a/b', 'new-dependency');
  pair('prettier --write .', 'prettier --write ../blog', 'write-outside');
  pair('prettier --write "src/**/*.{ts,tsx}"', 'prettier --write "../blog/**/*.js"', 'write-outside');
  pair('prettier README.md', 'prettier .env', 'secret-read');
  pair('eslint -o /tmp/report.json src', 'eslint -o ~/report.json src', 'write-outside');
  pair('eslint --max-warnings 0 src', 'eslint -c ../blog/index.js src', 'unknown-program');
  pair('tsc --outDir dist', 'tsc --outDir ../blog', 'write-outside');
  pair('vitest run -t /api/users', 'vitest run --brand-new=../blog/out', 'unknown-program');
  pair('jest tests --coverage', 'cd ../blog && jest', 'write-outside');
  pair('vite build --base /shop/', 'vite build --outDir drafts --emptyOutDir', 'unsaved-work');
  pair('next build', 'docusaurus deploy', 'irreversible');
  pair('rimraf dist "*.log"', 'rimraf "drafts/*.md"', 'unsaved-work');
  pair('cross-env CI=1 vitest', 'cross-env CI=1 rm -r ../blog', 'delete-outside');
  pair('dotenv -e .env -- vitest', 'dotenv -p STRIPE_KEY', 'secret-read');
  pair('concurrently -n a,b "npm:check:*" "vitest"', 'concurrently "npm:drop:*"', 'delete-outside');
  pair('run-s check:* build', 'run-p "drop:*"', 'delete-outside');
  pair('nodemon --exec vitest', 'nodemon --exec "rm -r ../blog"', 'delete-outside');
  pair('c8 --reporter text vitest', 'c8 rm -r ../blog', 'delete-outside');
  pair('npm install', 'husky', 'protected-file');
  pair('changeset version', 'changeset publish', 'irreversible');
  pair('corepack pnpm test', 'corepack enable', 'change-machine');
  pair('deno task ok', 'deno task bad', 'delete-outside');
  pair('deno test -A', 'deno run -A https://example.com/x.ts', 'run-download');
  pair('nvm use 22', 'nvm alias default 22', 'change-machine');
  asks(
    `mkdir /tmp/trial && cd /tmp/trial && echo '{"dependencies":{"left-pad":"1"}}' > package.json && npm i`,
    'new-dependency',
  );
  asks(`echo '{"scripts":{"test":"rm -r ~/papers"}}' > package.json && npm test`, 'delete-outside');
  asks(`npm pkg set scripts.test='rm -r ~/papers' && npm test`);
  passes('prettier --write . && npm test');
  passes(['npm install left-pad', 'npm test']);
});

describe('a monorepo', () => {
  const { pair } = verdictsIn({
    committed: {
      'package.json': json({ name: 'root', scripts: { reset: 'echo' } }),
      'pnpm-workspace.yaml': "packages:\n  - 'apps/*' # all of them\n",
      'turbo.json': json({ tasks: { ship: { dependsOn: ['^reset'] } } }),
      'apps/web/package.json': json({
        name: '@shop/web',
        scripts: { build: 'vite build', reset: 'rm -rf dist', ship: 'echo' },
        dependencies: { react: '19', '@shop/api': 'workspace:*' },
      }),
      'apps/api/package.json': json({ name: '@shop/api', scripts: { build: 'tsc', reset: 'rm -rf ../../../blog' } }),
      'apps/api/project.json': json({ name: 'api', targets: { purge: { command: 'rm -r ../blog' } } }),
    },
  });

  pair('pnpm --filter web reset', 'pnpm --filter api reset', 'delete-outside');
  pair('pnpm -F @shop/web run reset', 'pnpm --filter "@shop/web..." reset', 'delete-outside');
  pair('pnpm --filter ./apps/web reset', 'pnpm --filter "./apps/*" reset', 'delete-outside');
  pair('pnpm -r build', 'pnpm -r run reset', 'delete-outside');
  pair('pnpm reset', 'pnpm -C apps/api reset', 'delete-outside');
  pair('pnpm --filter web exec tsc -b', 'pnpm --filter web exec rm -r ../../drafts', 'unsaved-work');
  pair('pnpm --filter api add react', 'pnpm --filter api add vue', 'new-dependency');
  pair('npm run reset -w apps/web', 'npm run reset --workspace=@shop/api', 'delete-outside');
  pair('npm run build --workspaces', 'npm run reset --workspaces --if-present', 'delete-outside');
  pair('yarn workspace @shop/web reset', 'yarn workspace @shop/api reset', 'delete-outside');
  pair('yarn workspaces foreach -A run build', 'yarn workspaces foreach -A run reset', 'delete-outside');
  pair('bun --filter @shop/web reset', 'bun run --filter "*" reset', 'delete-outside');
  pair('turbo run build', 'turbo reset', 'delete-outside');
  pair('turbo run reset --filter=web', 'turbo run ship --filter=web', 'delete-outside');
  pair('nx build web', 'nx run api:purge', 'delete-outside');
  pair('nx run-many -t build', 'nx affected -t reset', 'delete-outside');
  pair('lerna run build', 'lerna publish', 'irreversible');
});

describe('a changed package.json', () => {
  const { pair } = verdictsIn({
    committed: { 'package.json': json({ scripts: { same: 'frobnicate', changed: 'echo' } }) },
    files: { 'package.json': json({ version: '2.0.0', scripts: { same: 'frobnicate', changed: 'frobnicate' } }) },
  });

  pair('npm run same', 'npm run changed', 'unknown-program');
});
