/** The entry point of the gate's threads. */
import { JOBS } from './jobs';
import { serveJobs } from './thread';
import { LOOKOUT_JOBS } from './watcher/lookout';

const jobs = { ...JOBS, ...LOOKOUT_JOBS };

serveJobs((name, job) => jobs[name as keyof typeof jobs](job as never));
