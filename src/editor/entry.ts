/**
 * Where the editor starts the extension. Activation does only what must precede any shell that another extension starts.
 * The rest follows in short turns. It returns no API, so another extension gets no handle on the gate.
 */
import { once } from 'node:events';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import * as vscode from 'vscode';
import { loadPrecompiled, savedBytecode } from '../host/precompiled';
import { nextTurn } from '../host/turns';
import type { Running, Start } from './extension';
import { injectShims } from './shims';

let running: Promise<Running> | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const env = { ...process.env };
  const started = startSoon({ context, env, shims: injectShims(context, env) });
  running = started;
  const contributed: { command: string }[] = context.extension.packageJSON.contributes.commands;
  for (const { command } of contributed) {
    const run = async (...args: unknown[]): Promise<void> => (await started).run(command, args);
    context.subscriptions.push(vscode.commands.registerCommand(command, run));
  }
}

export async function deactivate(): Promise<void> {
  await (await running)?.close();
}

async function startSoon(start: Start): Promise<Running> {
  await nextTurn();
  const bundle = join(__dirname, 'editor.cjs');
  const bytecode = savedBytecode(bundle);
  bytecode.data ??= await compileInThread(bundle).catch(() => undefined);
  const extension = loadPrecompiled<typeof import('./extension')>(bundle, bytecode);
  await nextTurn();
  return extension.start(start);
}

async function compileInThread(bundle: string): Promise<Uint8Array> {
  const [data] = await once(
    new Worker(join(__dirname, 'compiler.js'), { workerData: bundle, execArgv: [] }),
    'message',
  );
  return data;
}
