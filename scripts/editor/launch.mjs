/** Starts an editor from find.mjs on a profile from profile.mjs. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { run } from '../run.mjs';

const START_MS = 120_000;

function commandLine(editor, profile, args) {
  const folders = ['--user-data-dir', profile.userData, '--extensions-dir', profile.extensions];
  if (editor.kind === 'server') return [editor.node, [editor.entry, ...folders, ...args]];
  return [editor.cli, [...folders, ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []), ...args]];
}

/** With an empty gallery code-server looks nothing up. */
const environment = (profile) => ({ ...profile.env, EXTENSIONS_GALLERY: '{}' });

/** Installs the .vsix, and the plain extension in the folder `helper`. Either may be left out. */
export function installExtensions(editor, profile, vsix, helper) {
  if (helper) cpSync(helper, join(profile.extensions, 'helper'), { recursive: true });
  if (!vsix) return;
  const [program, args] = commandLine(editor, profile, ['--install-extension', vsix]);
  run(program, args, { env: environment(profile), stdio: ['ignore', 'ignore', 'inherit'] });
}

/** `wrapper` is a command line to run it under. `stop` ends the editor and all that it started. */
export function startEditor(editor, profile, args, { env, wrapper = [] } = {}) {
  const quiet = editor.kind === 'server' ? ['--disable-update-check'] : ['--wait', '--new-window', '--skip-welcome'];
  const all = [...quiet, '--disable-telemetry', '--disable-workspace-trust', ...args];
  const [program, ...rest] = [...wrapper, ...commandLine(editor, profile, all).flat()];
  const isWindows = process.platform === 'win32';
  const options = {
    env: { ...environment(profile), ...env },
    cwd: profile.home,
    detached: !isWindows,
    shell: isWindows,
  };
  const child = spawn(program, rest, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (chunk) => {
      output = (output + chunk).slice(-20_000);
    });
  }
  const ended = once(child, 'exit');
  const isRunning = () => child.exitCode === null && child.signalCode === null;
  return {
    ended,
    async stop() {
      if (isRunning()) process.kill(isWindows ? child.pid : -child.pid, 'SIGKILL');
      await ended;
    },
    /** Repeats `attempt` until it stops throwing. */
    async until(attempt) {
      for (const deadline = Date.now() + START_MS; ; await sleep(200)) {
        try {
          return await attempt();
        } catch (error) {
          if (!isRunning() || Date.now() > deadline) throw new Error(`The editor did not start: ${error}\n${output}`);
        }
      }
    },
  };
}

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}
