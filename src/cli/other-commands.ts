import { createRequire } from 'node:module';

/** The bundle of `main.ts`, which lies beside the others. */
export function otherCommands(): typeof import('./main') {
  return createRequire(__filename)('./commands.cjs');
}
