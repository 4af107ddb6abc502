/**
 * Where `scopegate` starts. Node takes longer to parse all the subcommands than the sandbox takes to start, and `run`
 * comes before every confined command, so it alone is bundled here.
 */
import { otherCommands } from './other-commands';

const [name, ...args] = process.argv.slice(2);

if (name === 'run' && args[0] !== '--help' && args[0] !== '-h') {
  import('./run').then(({ run }) => run(args)).catch((error) => process.exit(otherCommands().report(error)));
} else {
  otherCommands().start();
}
