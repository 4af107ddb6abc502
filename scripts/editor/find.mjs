/**
 * Chooses an editor, and installs it if need be. The answer is plain data:
 * `{ kind: 'desktop', cli }` or `{ kind: 'server', node, entry }`.
 */
import { mkdirSync, realpathSync, rmSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { onPath, run } from '../run.mjs';
import { cached } from './cache.mjs';

/** npm's build is VS Code 1.139 with Copilot Chat. conda-forge's is 1.114 without it, and installs in seconds. */
const FROM_NPM = '4.139.1';
const FROM_CONDA = '4.114.0';
const DESKTOP = '1.139.1';

export async function findEditor({ withCopilot }) {
  const code = onPath('code');
  // In a remote window's terminal `code` only talks to that window.
  if (code && !realpathSync(code).includes('remote-cli')) return { kind: 'desktop', cli: code };
  if (onPath('micromamba') && process.platform !== 'win32') return withCopilot ? serverFromNpm() : serverFromConda();
  return download();
}

export function fromCondaForge(name, packages) {
  return cached(name, (folder) => {
    const downloads = ['--root-prefix', join(dirname(folder), 'mamba')];
    run('micromamba', [
      'create',
      '-qy',
      ...downloads,
      '-p',
      folder,
      '--override-channels',
      '-c',
      'conda-forge',
      ...packages,
    ]);
  });
}

async function serverFromConda() {
  const folder = await fromCondaForge(`conda-code-server-${FROM_CONDA}`, [`code-server=${FROM_CONDA}`]);
  return { kind: 'server', node: join(folder, 'bin/node'), entry: join(folder, 'share/code-server/out/node/entry.js') };
}

async function serverFromNpm() {
  const runtime = await fromCondaForge('node-24', ['nodejs=24', 'krb5']);
  const folder = await cached(`npm-code-server-${FROM_NPM}`, (into) => buildServer(into, runtime));
  return { kind: 'server', node: join(runtime, 'bin/node'), entry: join(folder, 'package/out/node/entry.js') };
}

function buildServer(folder, runtime) {
  // `npm test` hands down variables that describe this project and this Node.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^npm_(?!config_)|^npm_config_(local_prefix|user_agent|node_gyp)$/i.test(name),
  );
  const env = {
    ...Object.fromEntries(inherited),
    PATH: join(runtime, 'bin') + delimiter + process.env.PATH,
    npm_config_nodedir: runtime,
    npm_config_loglevel: 'error',
    CPATH: join(runtime, 'include'),
    JOBS: 'max',
  };
  const archive = `code-server-${FROM_NPM}.tgz`;
  mkdirSync(folder);
  run('npm', ['pack', `code-server@${FROM_NPM}`], { cwd: folder, env });
  run('tar', ['xzf', archive], { cwd: folder });
  rmSync(join(folder, archive));
  run('npm', ['install', '--omit=dev', '--no-audit', '--no-fund'], { cwd: join(folder, 'package'), env });
}

async function download() {
  const { downloadAndUnzipVSCode, resolveCliPathFromVSCodeExecutablePath } = await import('@vscode/test-electron');
  const fetchInto = (cachePath) => downloadAndUnzipVSCode({ version: DESKTOP, cachePath });
  const executable = await fetchInto(await cached(`vscode-${DESKTOP}`, fetchInto));
  return { kind: 'desktop', cli: resolveCliPathFromVSCodeExecutablePath(executable) };
}
