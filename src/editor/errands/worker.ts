/** The entry point of the errands' thread. */
import { serveJobs } from '../../gate/thread';
import { ERRANDS } from './jobs';

serveJobs((name, args) => Reflect.apply(ERRANDS[name as keyof typeof ERRANDS], undefined, args as unknown[]));
