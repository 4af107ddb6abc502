/** One worker thread. A job that takes too long ends it, and the next job starts another. */
import { parentPort, Worker } from 'node:worker_threads';
import { causeOf } from '../host/errors';

const MEMORY_LIMIT_MB = 512;
const WARM_AFTER_MS = 500;

interface Reply {
  id: number;
  result?: unknown;
  error?: string;
}

/** The thread's own end. */
export function serveJobs(run: (name: string, job: unknown) => unknown): void {
  const reply = (message: Reply): void => parentPort?.postMessage(message);
  parentPort?.on('message', async ({ id, name, job }) => {
    try {
      reply({ id, result: await run(name, job) });
    } catch (error) {
      reply({ id, error: causeOf(error) });
    }
  });
}

export class Thread {
  private worker?: Worker;
  private readonly waiting = new Map<number, (reply: Omit<Reply, 'id'>) => void>();
  private readonly warming: NodeJS.Timeout;
  private lastId = 0;

  constructor(
    private readonly script: string,
    private readonly timeLimit: number,
  ) {
    // Starting it takes a core, which the editor needs more while it starts.
    this.warming = setTimeout(() => this.started(), WARM_AFTER_MS).unref();
  }

  run(name: string, job: unknown): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const id = ++this.lastId;
      this.started().postMessage({ id, name, job });
      const timer = setTimeout(() => this.stop(`it took more than ${this.timeLimit / 1000} seconds`), this.timeLimit);
      this.waiting.set(id, ({ result, error }) => {
        clearTimeout(timer);
        this.waiting.delete(id);
        if (error === undefined) resolve(result);
        else reject(new Error(error));
      });
    });
  }

  async stop(error: string): Promise<void> {
    const { worker } = this;
    clearTimeout(this.warming);
    this.worker = undefined;
    for (const settle of this.waiting.values()) settle({ error });
    await worker?.terminate();
  }

  private started(): Worker {
    if (this.worker) return this.worker;
    const resourceLimits = { maxOldGenerationSizeMb: MEMORY_LIMIT_MB };
    const worker = new Worker(this.script, { execArgv: [], resourceLimits });
    worker.on('message', (reply: Reply) => this.waiting.get(reply.id)?.(reply));
    worker.on('error', ({ message }) => this.worker === worker && this.stop(message));
    worker.unref();
    this.worker = worker;
    return worker;
  }
}
