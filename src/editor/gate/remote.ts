/**
 * The editor's handle on its gate, which runs in a thread of its own: a large action holds up no extension, and a busy
 * extension holds up no action. Like `Controls`, it is used only on a person's click or choice.
 */
import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import { MessageChannel, type MessagePort, Worker } from 'node:worker_threads';
import type { Topic } from '../../gate/controls';
import type { SeenChange } from '../../gate/watcher/watcher';
import { HistoryError } from '../../history/errors';
import { type Call, createCaller } from '../../model/calls';
import type { GateCalls, GateNews, GateStart, GateView, ThreadData, WindowState } from './messages';

export class RemoteGate {
  /** As of the last change. */
  view: GateView = { questions: [], mode: { kind: 'enforce' }, sessions: [], locks: [] };
  /** `active` says whether changes to files are wanted. `seen` brings those that the user has not been told of. */
  readonly watcher = new EventEmitter<{ active: [boolean]; seen: [changes: SeenChange[], agents: string[]] }>();
  /** If it rejects, close the gate. */
  readonly ready: Promise<void>;
  private readonly listeners = new Set<(topic: Topic) => void>();
  private readonly caller = createCaller<GateCalls>((request) => {
    if (!this.thread) throw new Error('The gate is not running. Reload the window.');
    this.thread.port.postMessage(request);
  });
  readonly call: Call<GateCalls> = this.caller.call;
  private thread?: { worker: Worker; port: MessagePort };
  private mayRestart = false;
  private isClosed = false;

  constructor(
    private readonly start: GateStart,
    private readonly state: WindowState,
    private readonly onError: (error: unknown) => void,
  ) {
    this.ready = this.open();
  }

  /** Returns a function that stops the listening. */
  onChange(listener: (topic: Topic) => void): () => void {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }

  async look(): Promise<GateView> {
    this.view = await this.call('look');
    return this.view;
  }

  update(change: Parameters<GateCalls['update']>[0]): void {
    Object.assign(this.state, change);
    this.call('update', change).catch((error) => this.isClosed || this.onError(error));
  }

  /** Refuses whatever is held, and stops listening. */
  async close(): Promise<void> {
    this.isClosed = true;
    const { thread } = this;
    if (thread) await this.call('close').finally(() => thread.worker.terminate());
  }

  private async open(): Promise<void> {
    const { port1: port, port2: theirs } = new MessageChannel();
    const workerData: ThreadData = { ...this.start, state: this.state, port: theirs };
    const script = join(this.start.packageRoot, 'dist', 'gate.js');
    const worker = new Worker(script, { workerData, transferList: [theirs], execArgv: [] });
    let cause = 'its thread ended';
    worker.on('error', ({ message }) => {
      cause = message;
    });
    worker.on('exit', () => this.onExit(cause));
    port.on('message', (news: GateNews) => this.hear(news));
    this.thread = { worker, port };
    this.mayRestart = false;
    await this.call('ready');
    this.mayRestart = true;
  }

  /** Its connections have closed with it, so nothing that it held runs. */
  private onExit(cause: string): void {
    const message = `The gate stopped: ${cause}.`;
    this.thread?.port.close();
    this.thread = undefined;
    this.caller.abandon(message);
    if (this.isClosed || !this.mayRestart) return;
    this.hear({ type: 'change', topics: ['questions'], view: { ...this.view, questions: [] } });
    this.hear({ type: 'watching', isActive: false });
    this.onError(new Error(`${message} What it held was refused, and it is starting again.`));
    this.open().catch(this.onError);
  }

  private hear(news: GateNews): void {
    switch (news.type) {
      case 'reply':
        this.caller.settle(news);
        break;
      case 'watching':
        this.watcher.emit('active', news.isActive);
        break;
      case 'seen':
        this.watcher.emit('seen', news.changes, news.agents);
        break;
      case 'fault': {
        const { message, stack, code, inHistory } = news;
        this.onError(Object.assign(new (inHistory ? HistoryError : Error)(message), { stack, code }));
        break;
      }
      case 'change':
        this.view = news.view;
        for (const topic of news.topics) for (const listener of [...this.listeners]) this.tell(listener, topic);
    }
  }

  private tell(listener: (topic: Topic) => void, topic: Topic): void {
    try {
      listener(topic);
    } catch (error) {
      this.onError(error);
    }
  }
}
