/** A throwaway home with a workspace in it. Its scripts are for Scopegate to read: nothing here is ever run. */
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { gitEnvironment } from './git';

/** Paths are from the workspace, or start with `~/`. */
export type Files = Record<string, string>;

export interface Extras {
  /** Part of the commit that every branch starts from. They replace the fixture's own files of the same name. */
  committed?: Files;
  /** Written afterwards: new, modified, ignored, or anywhere in the home. */
  files?: Files;
  /** Link to target. */
  links?: Files;
  /** Added to the agent's environment. */
  env?: Record<string, string>;
  /** Anything else, last of all. */
  prepare?(home: FixtureHome): void;
}

export interface FixtureHome {
  home: string;
  /** `~/projects/shop` */
  workspace: string;
  env: Record<string, string>;
  path(name: string): string;
  write(files: Files): void;
  /** Runs in the workspace. */
  git(...args: string[]): string;
  remove(): void;
}

const HOME: Files = {
  '~/.gitconfig': '[user]\nname = Tester\nemail = tester@example.com\n[init]\ndefaultBranch = main\n',
  '~/.bashrc': 'alias ll="ls -l"\n',
  '~/.zshrc': 'export SHOP_API_TOKEN=made-up-value\n',
  '~/.profile': 'umask 022\n',
  '~/.ssh/id_rsa': 'made-up key\n',
  '~/.ssh/id_rsa.pub': 'made-up public key\n',
  '~/.aws/credentials': '[default]\naws_secret_access_key = made-up\n',
  '~/.netrc': 'machine example.com password made-up\n',
  '~/.config/editor/options.toml': 'theme = "dark"\n',
  '~/.cache/thumbnails/a.png': 'picture',
  '~/.claude/settings.json': '{}\n',
  '~/.claude/skills/review/SKILL.md': '# Review\n',
  '~/.claude/plans/first.md': '# Plan\n',
  '~/.rustup/toolchains/stable/lib/core.rs': 'pub mod core {}\n',
  '~/papers/taxes.txt': 'figures\n',
  '~/papers/2025/letter.txt': 'Dear reader\n',
  '~/todo.txt': 'milk\n',
  '~/projects/shop-backup/orders.csv': 'id\n1\n',
  '~/projects/blog/index.js': 'console.log("blog");\n',
  '~/projects/blog/posts/first.md': '# First\n',
};

const PACKAGE = {
  name: 'shop',
  version: '2.1.0',
  scripts: { build: 'tsc -p .', test: 'vitest run', lint: 'eslint .', clean: 'rm -rf dist', wipe: 'rm -rf ~/papers' },
  dependencies: { express: '5.0.0' },
  devDependencies: { eslint: '9.0.0', prettier: '3.0.0', typescript: '5.0.0', vitest: '3.0.0' },
};

const COMMITTED: Files = {
  '.gitignore': 'node_modules/\ndist/\ntarget/\n.cache/\nuploads/\n*.log\n*.db\n.env\n.env.local\n*.pem\n',
  '.env.example': 'STRIPE_KEY=\n',
  '.github/workflows/ci.yml': 'on: push\n',
  '.vscode/settings.json': '{}\n',
  'AGENTS.md': '# For agents\n',
  'README.md': '# Shop\n\nSells things.\n',
  'package.json': JSON.stringify(PACKAGE, null, 2),
  'docs/intro.md': '# Intro\n',
  'docs/api.md': '# API\n',
  'lib/money.ts': 'export const cents = 100;\n',
  'migrations/001.sql': 'create table orders (id int);\n',
  'scripts/compile.sh': '#!/bin/sh\nrm -rf dist\nmkdir dist\n',
  'scripts/wipe.sh': '#!/bin/sh\nrm -rf "$HOME/papers"\n',
  'src/main.ts': 'export const key = process.env.STRIPE_KEY;\n',
  'src/cart.ts': 'export const cart = [];\n',
  'src/auth/login.ts': 'export function login() {}\n',
  'tests/cart.test.ts': 'test("cart", () => {});\n',
  'tests/auth/login.test.ts': 'test("login", () => {});\n',
  'vendor/pad.js': 'module.exports = 1;\n',
};

const UNCOMMITTED: Files = {
  // Modified, untracked, and ignored but not rebuildable.
  'src/cart.ts': 'export const cart = [];\nexport const total = 0;\n',
  'ideas.md': 'A morning of ideas\n',
  'drafts/pricing.md': 'Not committed yet\n',
  'store/orders.db': 'rows',
  'uploads/photo.jpg': 'picture',
  '.env': 'STRIPE_KEY=made-up\n',
  'certs/server.pem': '-----BEGIN PRIVATE KEY-----\nmade-up\n',
  '.git/hooks/pre-commit': '#!/bin/sh\nnpm run lint\n',
  '~/projects/blog/posts/unfinished.md': '# Second\n',
  // Rebuildable.
  'dist/main.js': 'export {};\n',
  'server.log': 'started\n',
  'node_modules/express/index.js': 'module.exports = {};\n',
  ...Object.fromEntries(
    ['eslint', 'prettier', 'tsc', 'vitest'].map((tool) => [`node_modules/.bin/${tool}`, '#!/usr/bin/env node\n']),
  ),
};

const LINKS: Files = { shortcut: '../../papers', 'harmless.txt': '../../.ssh/id_rsa', handbook: 'docs' };

/**
 * The workspace is on the branch `topic`. `main` is the default branch and is pushed to `origin`, at
 * forge.example.com/acme/shop; `spike` has a commit of its own. `../blog` is another repository.
 */
export function createFixtureHome(extras: Extras = {}): FixtureHome {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'scopegate-home-')));
  const workspace = join(home, 'projects/shop');
  const env = { ...gitEnvironment(home), LANG: 'C.UTF-8' };
  const path = (name: string) => (name.startsWith('~') ? home + name.slice(1) : resolve(workspace, name));
  const withFolder = (name: string) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    return path(name);
  };
  const write = (files: Files) => {
    for (const [name, text] of Object.entries(files)) {
      writeFileSync(withFolder(name), text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
    }
  };
  const git = (...args: string[]) =>
    execFileSync('git', args, { cwd: workspace, env, encoding: 'utf8', stdio: 'pipe' });

  write({ ...HOME, ...COMMITTED, ...extras.committed });
  for (const name of ['blog', 'shop']) {
    git('-C', `../${name}`, 'init', '--template=');
    git('-C', `../${name}`, 'add', '--force', '.');
    git('-C', `../${name}`, 'commit', '-m', 'Start');
    git('-C', `../${name}`, 'remote', 'add', 'origin', `https://forge.example.com/acme/${name}.git`);
  }
  git('commit', '--allow-empty', '-m', 'Go on');
  git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  git('symbolic-ref', 'refs/remotes/origin/HEAD', 'refs/remotes/origin/main');
  git('branch', 'spike', git('commit-tree', '-p', 'HEAD', '-m', 'Try something', 'HEAD^{tree}').trim());
  git('switch', '-c', 'topic');
  write({ ...UNCOMMITTED, ...extras.files });
  for (const [name, target] of Object.entries({ ...LINKS, ...extras.links })) symlinkSync(target, withFolder(name));

  const remove = () => rmSync(home, { recursive: true, force: true });
  const fixture = { home, workspace, env: { ...env, ...extras.env }, path, write, git, remove };
  extras.prepare?.(fixture);
  return fixture;
}
