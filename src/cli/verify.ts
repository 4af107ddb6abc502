/** `scopegate verify`: says whether history was altered. */
import { parseArgs } from 'node:util';
import { Layout } from '../history/layout';
import { verify } from '../history/verify';
import { stateFolder } from '../host/scope';
import { count } from '../model/narration';
import { plainLine } from './print';

export const help = `Usage: scopegate verify [--json]

Checks that no record or saved copy of a file was edited, removed, cut off or slipped in.

  --json   Print the counts and the problems as JSON

Exit code: 0 intact, 1 altered, 2 error.`;

export async function run(args: string[]): Promise<number> {
  const { json } = parseArgs({ args, options: { json: { type: 'boolean' } } }).values;
  const { sessions, records, problems } = await verify(new Layout(stateFolder(process.env)), 'full');
  if (json) console.log(JSON.stringify({ intact: problems.length === 0, sessions, records, problems }));
  else if (problems.length === 0) {
    console.log(`History is intact: ${count(records, 'record')} in ${count(sessions, 'session')}.`);
  } else {
    console.log('History was altered.');
    for (const { session, message, file } of problems) {
      console.log(`\n${plainLine(session === undefined ? message : `Session ${session}: ${message}`)}\n  ${file}`);
    }
  }
  return problems.length === 0 ? 0 : 1;
}
