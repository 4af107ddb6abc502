/** The entry point of the gate's threads. */
import { parentPort } from 'node:worker_threads';
import { causeOf } from '../host/errors';
import { inPlace } from './jobs';

parentPort?.on('message', ({ id, name, job }) =>
  inPlace(name, job).then(
    (result) => parentPort?.postMessage({ id, result }),
    (error) => parentPort?.postMessage({ id, error: causeOf(error) }),
  ),
);
