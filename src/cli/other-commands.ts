import { createRequire } from 'node:module';

/** The bundle of `main.ts`, which lies beside that of `entry.ts`. */
export function otherCommands(): typeof import('./main') {
  return createRequire(__filename)('./commands.cjs');
}
