/** A window's handle on the history worker, which starts on first use and again after a crash. */
import { Worker } from 'node:worker_threads';
import { type Call, createCaller, type Reply } from '../model/calls';
import { SESSIONS_AT_ONCE } from '../model/panel';
import type { WorkerCalls } from './service';

export class HistoryClient {
  private worker: Worker | undefined;
  private readonly caller = createCaller<WorkerCalls>((request) => this.start().postMessage(request));
  readonly call: Call<WorkerCalls> = this.caller.call;

  constructor(
    private readonly script: string,
    private readonly stateFolder: string,
    private readonly onChange: () => void,
  ) {}

  /** Starts the worker and has it read the latest sessions, while the page that will ask for them loads. */
  warmUp(roots: string[]): void {
    this.call('prepare', roots.length > 0 ? { roots } : {}, SESSIONS_AT_ONCE).catch(() => {});
  }

  dispose(): void {
    void this.worker?.terminate();
  }

  private start(): Worker {
    // Parsing makes much short-lived garbage, for which the default would set aside 48 MB.
    const resourceLimits = { maxYoungGenerationSizeMb: 8 };
    this.worker ??= new Worker(this.script, { workerData: this.stateFolder, resourceLimits })
      .on('message', (message: Reply | { type: 'history' }) =>
        message.type === 'reply' ? this.caller.settle(message) : this.onChange(),
      )
      .on('error', (error) => this.caller.abandon(`History could not be read: ${error.message}`))
      .on('exit', () => {
        this.worker = undefined;
        this.caller.abandon('History was closed.');
      });
    return this.worker;
  }
}
