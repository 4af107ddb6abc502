/** The tests' end of the driver extension: runs functions inside a window's extension host. */
import { EventEmitter, once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { createInterface } from 'node:readline';
import type * as vscode from 'vscode';

/** It is sent as text, so it can use nothing but its arguments. */
// biome-ignore lint/suspicious/noExplicitAny: each test keeps what it likes in `state`
export type InHost<Args extends unknown[], Result> = (api: typeof vscode, state: any, ...args: Args) => Result;

export class Host {
  private readonly replies = new EventEmitter().setMaxListeners(0);
  readonly gone: Promise<{ error: string }[]>;
  private calls = 0;

  constructor(private readonly socket: Socket) {
    this.gone = new Promise((resolve) => socket.on('close', () => resolve([{ error: 'The extension host ended.' }])));
    createInterface(socket)
      .on('error', () => {})
      .on('line', (line) => {
        const reply = JSON.parse(line);
        this.replies.emit(reply.id, reply);
      });
  }

  async run<Args extends unknown[], Result>(body: InHost<Args, Result>, ...args: Args): Promise<Awaited<Result>> {
    const id = String(this.calls++);
    this.socket.write(`${JSON.stringify({ id, source: String(body), args })}\n`);
    const [{ value, error }] = await Promise.race([once(this.replies, id), this.gone]);
    if (error) throw new Error(error);
    return value;
  }
}

export async function listenForHosts() {
  const server = createServer().listen(0, '127.0.0.1').unref();
  await once(server, 'listening');
  return {
    port: (server.address() as AddressInfo).port,
    /** Call it before opening or reloading the window. */
    next: async () => new Host((await once(server, 'connection', { signal: AbortSignal.timeout(120_000) }))[0]),
    close: () => server.close(),
  };
}
