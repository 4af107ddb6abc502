/** A thread that compiles the extension for its first start, which would otherwise hold up the editor's own. */
import { parentPort, workerData } from 'node:worker_threads';
import { compile } from '../host/precompiled';

parentPort?.postMessage(compile(workerData).createCachedData());
