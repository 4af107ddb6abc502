/** The entry point of the gate's threads. */
import { parentPort } from 'node:worker_threads';
import { causeOf } from '../host/errors';
import { JOBS } from './jobs';
import { LOOKOUT_JOBS } from './watcher/lookout';

const jobs = { ...JOBS, ...LOOKOUT_JOBS };
const run = async (name: keyof typeof jobs, job: never): Promise<unknown> => jobs[name](job);

parentPort?.on('message', ({ id, name, job }) =>
  run(name, job as never).then(
    (result) => parentPort?.postMessage({ id, result }),
    (error) => parentPort?.postMessage({ id, error: causeOf(error) }),
  ),
);
