import { EventEmitter } from 'node:events';
import { type FSWatcher, watch } from 'node:fs';
import { join } from 'node:path';
import type { Output } from '../agents/agent';
import type { Topic } from '../gate/controls';
import { Desk, type Notifier } from '../gate/desk';
import { Gate } from '../gate/gate';
import { Pool } from '../gate/pool';
import { Questions } from '../gate/questions';
import { SETTINGS_FILES } from '../gate/settings';
import { Watcher } from '../gate/watcher/watcher';
import { realPath, stateFolder as stateFolderOf } from '../host/scope';
import { callWindow } from './client';
import { byPreference, forgetDeadWindows, hasSeveralWindows, listWindows, publish, unpublish } from './directory';
import { Echoes } from './echoes';
import type { GateWindow, WindowOptions } from './face';
import { reportingOnce } from './faults';
import { cannotWrite, installPrograms, placeShims } from './install';
import { forgetOldLeases } from './leases';
import { type Listener, listen } from './listener';
import type { Reception } from './reception';
import { forgetDeadTerminals, markTerminal, REPORTS } from './terminals';
import { Tickets } from './tickets';
import { visitFor } from './visit';
import type { Line, Request } from './wire';

const DEFAULT_ANSWER_SECONDS = 300;
const MAX_ANSWER_SECONDS = 24 * 3600;

/** Throws if the state folder cannot be written. */
export function openWindow(options: WindowOptions, shims = placeShims(options.packageRoot, options.env)): GateWindow {
  const { env, packageRoot } = options;
  const stateFolder = stateFolderOf(env);
  const onError = reportingOnce(options.onError);
  const notifier = createNotifier(onError);
  const id = shims.window;
  const holds = {
    pid: process.pid,
    roots: options.roots.map(realPath),
    terminals: [] as number[],
    focusedAt: Date.now(),
  };
  const roots = (): string[] => holds.roots;

  const script = join(packageRoot, 'dist', 'worker.js');
  const pool = new Pool(script);
  const questions = new Questions(() => notifier.tell('questions'));
  const isTrusted = options.isTrusted ?? (() => true);
  const onSessionsChange = (): void => notifier.tell('sessions');
  const watcher = new Watcher(() => gate, { script, env, roots, isTrusted, onError });
  const gate: Gate = new Gate({
    env,
    run: pool.run,
    onError,
    window: { host: options.host ?? process.pid, questions, roots, isTrusted, onSessionsChange, watcher },
  });
  const answerSeconds = (): number => Math.min(options.answerSeconds?.() || DEFAULT_ANSWER_SECONDS, MAX_ANSWER_SECONDS);
  const reception = {
    gate,
    tickets: new Tickets(),
    echoes: new Echoes(),
    answerSeconds,
    onError,
    window: { id, roots, watcher },
  };
  let listener: Listener | undefined;
  const announce = (): void => listener && publish(stateFolder, { id, ...listener.address, ...holds });
  const open = async (): Promise<void> => {
    listener = await listen((request, line, forwarded) => route(request, line, forwarded, reception), onError);
    announce();
    await installPrograms(stateFolder, packageRoot).catch((error) => Promise.reject(cannotWrite(stateFolder, error)));
    await forgetOldLeases(stateFolder).catch(onError);
    await gate.sessions.tidy().catch(onError);
  };
  const ready = open();
  const stateWatchers = guarded(() => watchState(stateFolder, notifier), onError) ?? [];
  guarded(() => forgetDeadWindows(stateFolder), onError);
  guarded(() => forgetDeadTerminals(stateFolder), onError);

  const mark: GateWindow['markTerminal'] = (pid, owner) => {
    markTerminal(stateFolder, pid, owner);
    notifier.tell('terminals');
  };
  return {
    ready,
    controls: new Desk(gate, questions, notifier, (pid) => mark(pid, 'user')),
    environment: shims.environment,
    update({ roots, terminals, focused }): void {
      if (roots) holds.roots = roots.map(realPath);
      if (terminals) holds.terminals = terminals;
      if (focused) holds.focusedAt = Date.now();
      guarded(announce, onError);
      if (!terminals) return;
      guarded(() => forgetDeadTerminals(stateFolder), onError);
      notifier.tell('sessions');
    },
    markTerminal: mark,
    watcher,
    async close(): Promise<void> {
      await ready.catch(() => {});
      guarded(() => unpublish(stateFolder, id), onError);
      for (const each of stateWatchers) each.close();
      questions.endAll('withdrawn');
      await listener?.close();
      await gate.aftermath.settled();
      await Promise.all([watcher.close(), pool.close()]);
    },
  };
}

/** A shim calls any window that it finds, and that one passes the request on if another should ask. */
async function route(
  request: Request,
  line: Line,
  forwarded: boolean,
  reception: Reception,
): Promise<Output | undefined> {
  const { gate, window } = reception;
  const visit = visitFor(request, reception);
  if (!forwarded && request.body !== undefined && hasSeveralWindows(gate.stateFolder)) {
    // A shell hangs up as soon as it has reported an exit code.
    const onward = request.kind === 'exit' ? { ...line, gone: new AbortController().signal } : line;
    const folder = (visit.session && gate.sessions.find(visit.session)?.scope.roots[0]) || realPath(visit.cwd);
    for (const other of byPreference(listWindows(gate.stateFolder), request.env, folder)) {
      if (other.id === window?.id) break;
      const result = await callWindow(other, request, onward, true);
      if (result !== 'unreachable') return result === 'lost' ? undefined : result;
    }
  }
  return visit.serve(line);
}

/** Other windows, and shells, change these too. */
function watchState(stateFolder: string, notifier: Notifier): FSWatcher[] {
  const topicOf = (name: string | null): Topic | undefined =>
    (['mode', 'locks', 'grants'] as const).find((topic) => SETTINGS_FILES[topic] === name);
  const watching = (folder: string, topic: (name: string | null) => Topic | undefined): FSWatcher => {
    const watcher = watch(join(stateFolder, folder), { persistent: false }, (_, name) => {
      const changed = topic(name);
      if (changed) notifier.tell(changed);
    });
    return watcher.on('error', () => watcher.close());
  };
  return [watching('.', topicOf), watching(REPORTS, (name) => (/^\d+$/.test(name ?? '') ? 'terminals' : undefined))];
}

/** A listener that throws must not upset the action that caused the change. */
function createNotifier(onError: (error: unknown) => void): Notifier {
  const events = new EventEmitter().setMaxListeners(0);
  return {
    tell: (topic) => void events.emit('change', topic),
    listen(listener): () => void {
      const safely = (topic: Topic): void => guarded(() => listener(topic), onError);
      events.on('change', safely);
      return () => void events.off('change', safely);
    },
  };
}

function guarded<T>(work: () => T, onError: (error: unknown) => void): T | undefined {
  try {
    return work();
  } catch (error) {
    onError(error);
    return undefined;
  }
}
