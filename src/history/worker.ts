/** The history worker's entry point. It answers calls, and says when any process has written. */
import { watch } from 'node:fs';
import { dirname } from 'node:path';
import { parentPort, workerData } from 'node:worker_threads';
import { pack } from '../host/pack';
import { makeOwnFolder } from '../host/state-file';
import { type Handlers, type Request, replyTo } from '../model/calls';
import { Layout } from './layout';
import { createService, type WorkerCalls } from './service';
import { storedSessions } from './sessions';

/** In milliseconds. */
const GATHERING = 200;
/** Under a steady stream of writes. Each announcement has the panel read and draw its open sessions again. */
const SLOW_GATHERING = 1000;
const STEADY_AFTER = 10;
const POLLING = 2000;

const layout = new Layout(workerData);
const service = createService(layout);
const handlers: Handlers<WorkerCalls> = {
  ...service,
  packed: async (name, args) => pack(await Reflect.apply(service[name], service, args)),
};
parentPort?.on('message', async (request: Request) => parentPort?.postMessage(await replyTo(handlers, request)));

let isGathering = false;
let told = { at: 0, inARow: 0 };
function announce(): void {
  service.unprepare();
  if (isGathering) return;
  isGathering = true;
  const inARow = Date.now() - told.at < GATHERING ? told.inARow + 1 : 0;
  const tell = (): void => {
    isGathering = false;
    told = { at: Date.now(), inARow };
    parentPort?.postMessage({ type: 'history' });
  };
  setTimeout(tell, inARow < STEADY_AFTER ? GATHERING : SLOW_GATHERING);
}

/** For where folders cannot be watched, as when the system's watches are used up. */
function poll(): void {
  let last = '';
  setInterval(() => {
    const sessions = storedSessions(layout);
    const now = `${sessions.length} ${sessions[0]?.modified}`;
    if (now !== last) announce();
    last = now;
  }, POLLING);
}

try {
  // Every append rewrites a head, and all heads share one folder.
  const heads = dirname(layout.ledger.head);
  makeOwnFolder(heads);
  watch(heads, announce).once('error', poll);
} catch {
  poll();
}
