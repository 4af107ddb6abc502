/** `npm run bench:hooks [-- ROUNDS]`: what a hook call and the shim cost, beside `node -e 0` in the same run. */
import { join } from 'node:path';
import { ROOT } from '../../scripts/run.mjs';
import { runInOuterSandbox } from '../outer.mjs';

const copies = { dist: join(ROOT, 'dist'), shims: join(ROOT, 'shims') };
process.stdout.write(await runInOuterSandbox('bench/hooks/inside.ts', { args: process.argv.slice(2), copies }));
