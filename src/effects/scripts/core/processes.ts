/** Starting a program from a script, with each command line that its arguments may form. */
import { isWild, UNKNOWN } from '../../../shell/text';
import type { Site } from './site';
import type { List, Value } from './value';
import type { Launch, ProcessOptions } from './world';

const MAX_COMMAND_LINES = 32;

/** `command` is text for the system's shell. Returns what it prints. */
export function runShell(site: Site, command: Value, options: ProcessOptions, shellPath?: string): Value {
  const { world, escapes } = site.reader;
  if (escapes.sources(command).includes('download')) world.evaluates(command);
  const launches = world.words(command).flatMap((line): Launch[] => {
    if (isWild(line)) world.unknown('runs a command that is only known when it runs');
    // What is known of it may still show harm, which counts in project code.
    if (line.startsWith(UNKNOWN)) return [];
    const system = world.call.scope.platform === 'win32' ? 'cmd' : 'sh';
    const start: Launch['start'] = (call, given) =>
      shellPath ? call.run([shellPath, '-c', line], given) : call.shell(line, { ...given, shell: system });
    return [{ key: `shell ${line}`, start }];
  });
  return world.start(launches, options);
}

/** `argv` is a list of the program and its arguments. Returns what it prints. */
export function runProgram(site: Site, argv: Value, options: ProcessOptions): Value {
  const { world } = site.reader;
  const lines = argv.flatMap((atom) =>
    atom.kind === 'list' ? commandLines(site, atom) : world.words([atom]).map((word) => [word]),
  );
  const launches = lines.flatMap((line): Launch[] => {
    if (
      line.some(isWild) &&
      site.reader.escapes.sources(argv).includes('download') &&
      line.some((word) => /^-[ce]$/.test(word))
    ) {
      world.evaluates(argv);
    }
    if (line[0] !== undefined && !isWild(line[0]))
      return [{ key: JSON.stringify(line), start: (call, given) => call.run(line, given) }];
    world.unknown('starts a program that is only known when it runs');
    return [];
  });
  if (argv.length === 0) world.words(argv);
  return world.start(launches, options);
}

function commandLines(site: Site, list: List): string[][] {
  const { world, variables } = site.reader;
  let lines: string[][] = [[]];
  for (const item of list.items) {
    const words = world.words(item);
    const kept = words.length * lines.length > MAX_COMMAND_LINES ? [UNKNOWN] : words;
    if (kept.length > 0) lines = lines.flatMap((line) => kept.map((word) => [...line, word]));
  }
  const rest = variables.get(list.rest);
  if (rest.length === 0) return lines;
  // Any of these may follow, in any order and number.
  world.unknown('starts a program with arguments that are only known when it runs');
  const words = world.words(rest).slice(0, MAX_COMMAND_LINES);
  return lines.flatMap((line) => (line.length > 0 ? [line, [...line, ...words]] : [line]));
}
