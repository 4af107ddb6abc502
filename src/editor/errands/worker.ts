/** The entry point of the errands' thread. */
import { serveJobs } from '../../gate/thread';
import { ERRANDS, type Errands } from './jobs';

serveJobs((name, args) => Reflect.apply(ERRANDS[name as keyof Errands], undefined, args as unknown[]));
