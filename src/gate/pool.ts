/** Keeps analysis off the editor's thread, and ends any that takes too long. */
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { Analyst } from './analyst';

const THREADS = 3;
const TIME_LIMIT = 20_000;
const MEMORY_LIMIT_MB = 512;

export class Pool {
  private readonly all = new Set<Worker>();
  private readonly idle: Worker[] = [];
  private readonly queue: (() => void)[] = [];
  private closed = false;

  /** One thread starts at once, so that the first action does not wait for it. */
  constructor(
    private readonly script: string,
    private readonly timeLimit = TIME_LIMIT,
  ) {
    this.idle.push(this.start());
  }

  readonly run: Analyst = async (name, job) => {
    const worker = await this.take();
    const limit = new AbortController();
    const timer = setTimeout(() => limit.abort(), this.timeLimit);
    try {
      worker.postMessage({ name, job });
      const [{ result, error }] = await once(worker, 'message', { signal: limit.signal });
      if (error !== undefined) throw new Error(error);
      this.idle.push(worker);
      return result;
    } catch (error) {
      this.all.delete(worker);
      void worker.terminate();
      throw limit.signal.aborted ? new Error(`it took more than ${this.timeLimit / 1000} seconds`) : error;
    } finally {
      clearTimeout(timer);
      this.queue.shift()?.();
    }
  };

  async close(): Promise<void> {
    this.closed = true;
    for (const wake of this.queue.splice(0)) wake();
    await Promise.all([...this.all].map((worker) => worker.terminate()));
  }

  private async take(): Promise<Worker> {
    while (!this.closed) {
      const worker = this.idle.pop() ?? (this.all.size < THREADS ? this.start() : undefined);
      if (!worker) await new Promise<void>((wake) => this.queue.push(wake));
      else if (this.all.has(worker)) return worker;
    }
    throw new Error('the window is closing');
  }

  private start(): Worker {
    const worker = new Worker(this.script, {
      execArgv: [],
      resourceLimits: { maxOldGenerationSizeMb: MEMORY_LIMIT_MB },
    });
    worker.on('error', () => this.all.delete(worker));
    worker.unref();
    this.all.add(worker);
    return worker;
  }
}
