/** The entry point of the pool's threads. */
import { parentPort } from 'node:worker_threads';
import { causeOf } from '../host/errors';
import { inPlace } from './analyst';

parentPort?.on('message', ({ name, job }) =>
  inPlace(name, job).then(
    (result) => parentPort?.postMessage({ result }),
    (error) => parentPort?.postMessage({ error: causeOf(error) }),
  ),
);
