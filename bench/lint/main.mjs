/** `npm run bench:lint [-- FOLDER]`: the lint on seeded mistakes, on sound files, and on a folder of real allow lists. */
import { resolve } from 'node:path';
import { installAgents } from '../../scripts/agents/install.mjs';
import { runInOuterSandbox } from '../outer.mjs';

const [folder] = process.argv.slice(2);
const copies = folder && {
  lists: resolve(process.env.INIT_CWD ?? '.', folder),
  claude: (await installAgents(['claude'])).claude,
};
process.stdout.write(await runInOuterSandbox('bench/lint/inside.ts', { copies }));
