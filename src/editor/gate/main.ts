/** The entry point of the gate's process. It ends with the extension host. */
import type { Request } from '../../model/calls';
import type { GateNews, ProcessStart } from './messages';
import { type Served, serveGate } from './serve';

/** In milliseconds. */
const CLOSING_TIME = 5000;

let served: Served | undefined;

// The callback takes the error of a send to an editor that has gone.
const tell = (news: GateNews): void => void process.send?.(news, undefined, undefined, () => {});

process.on('message', (message: ProcessStart | Request) => {
  if (message.type === 'start') served = serveGate(message, tell);
  else void served?.answer(message);
});
process.on('disconnect', async () => {
  setTimeout(() => process.exit(1), CLOSING_TIME);
  await served?.close();
  process.exit();
});
// Else this signal would open a debugger, through which any program could answer questions.
if (process.platform !== 'win32') process.on('SIGUSR1', () => {});
