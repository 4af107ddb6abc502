/** `writer STATE SESSION COUNT` appends events, and prints each one's id once the append has returned. */
import { writeSync } from 'node:fs';
import { SessionLog } from '../../../src/history/session-log';

const [folder, id, count] = process.argv.slice(2);
const log = new SessionLog(folder, { id, agent: 'claude', roots: ['/project'] });
for (let index = 0; index < Number(count); index++) {
  // Some span several pages, where a kill can fall inside one write.
  const text = index % 5 === 4 ? 'long '.repeat(6000) : `event ${index}`;
  writeSync(1, `${log.record({ type: 'prompt', text })}\n`);
}
