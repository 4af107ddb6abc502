/**
 * Where `scopegate` starts. Node takes longer to parse all the subcommands than the sandbox takes to start, and `run`
 * comes before every confined command, so it has a bundle of its own.
 */
import { join } from 'node:path';
import { loadPrecompiled } from '../host/precompiled';
import { otherCommands } from './other-commands';

const [name, ...args] = process.argv.slice(2);

if (name === 'run' && args[0] !== '--help' && args[0] !== '-h') {
  const { run } = loadPrecompiled<typeof import('./run')>(join(__dirname, 'run.cjs'));
  run(args).catch((error) => process.exit(otherCommands().report(error)));
} else if (name === 'hook' || name === 'shim') {
  // With no window, every action of an agent comes this way.
  loadPrecompiled<typeof import('./main')>(join(__dirname, 'commands.cjs')).start();
} else {
  otherCommands().start();
}
