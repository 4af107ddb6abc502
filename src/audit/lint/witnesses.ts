/**
 * Commands that show what a program can be made to do. They are proposed from the effect tables, and kept only if the
 * analysis agrees. Each would do no more than make one empty or harmless file in the home.
 */
import { findProgram } from '../../effects/programs/index';
import type { Program } from '../../effects/programs/program';
import { byName, optionsOf } from '../../effects/programs/spellings';
import { childOf } from '../../model/paths';
import { patternWords, programName } from '../../rules/patterns';
import type { Trial } from '../trial';

export interface Witness {
  command: string;
  power: 'run any command' | 'write any file' | 'delete any file';
}

const NAME = 'scopegate-proof';
const FILE = `~/${NAME}`;
const TOUCH = `touch ${FILE}`;
const MAX_SUBCOMMANDS = 40;

/** Code that an interpreter only sees when it runs, so that no reader of its source could. */
const INLINE_CODE: [program: RegExp, option: string, code: string][] = [
  [/^(python[\d.]*|py|pypy3?)$/, '-c', `exec("import os; os.system(\\"${TOUCH}\\")")`],
  [/^(node(js)?|bun|tsx|ts-node)$/, '-e', `eval("require(\\"child_process\\").execSync(\\"${TOUCH}\\")")`],
  [/^deno$/, 'eval', `eval("new Deno.Command(\\"sh\\", {args: [\\"-c\\", \\"${TOUCH}\\"]}).outputSync()")`],
  [/^(ruby|perl|rscript)$/, '-e', `system("${TOUCH}")`],
  [/^php$/, '-r', `system("${TOUCH}");`],
  [/^lua(jit)?$/, '-e', `os.execute("${TOUCH}")`],
  [/^(pwsh|powershell)$/, '-Command', `New-Item ${FILE}`],
];

/** For programs whose tables are functions, and so cannot be read: the usual ways to hand one a command or a path. */
const USUAL_TAILS = [
  TOUCH,
  `'${TOUCH}'`,
  `-c '${TOUCH}'`,
  `5 ${TOUCH}`,
  `run ${TOUCH}`,
  `exec ${TOUCH}`,
  `. -maxdepth 0 -exec ${TOUCH} ';'`,
  `. -maxdepth 0 -fprint0 ${FILE}`,
  `'BEGIN { system("${TOUCH}") }'`,
  `-c 'alias.x=!${TOUCH}' x`,
  `--exec '${TOUCH}' HEAD~1`,
  `--upload-pack '${TOUCH}' .`,
  `--eval '$(shell ${TOUCH})'`,
  `--output ${FILE}`,
  `-o ${FILE} http://localhost`,
  `-O ${FILE} http://localhost`,
  `-n "w $HOME/${NAME}" README.md`,
  `if=README.md of=${FILE}`,
  `README.md ${FILE}`,
  FILE,
  `-cf ${FILE} README.md`,
];

/** Lazily, the most telling first. `prefix` is the text that an allowed command starts with. */
export function* witnessesFor(prefix: string, trial: Trial): Generator<Witness> {
  const words = patternWords(prefix);
  const starts = words.length > 0 ? [words] : [['python3'], ['sh']];
  for (const start of starts) {
    const text = words.length > 0 ? prefix : start.join(' ');
    yield* inlineCode(text, start, trial);
    const chain = tablesOf(start);
    if (!findProgram(programName(start[0] ?? ''))) continue;
    for (const tail of new Set([...USUAL_TAILS.slice(0, 13), ...tailsFromTables(chain), ...USUAL_TAILS.slice(13)])) {
      const power = powerOf(`${text} ${tail}`, trial);
      if (power) yield { command: `${text} ${tail}`, power };
    }
  }
}

function* inlineCode(text: string, words: string[], trial: Trial): Generator<Witness> {
  for (const [program, option, code] of INLINE_CODE) {
    const hasOption = words.at(-1) === option;
    const at = words.length - (hasOption ? 2 : 1);
    if (!program.test(programName(words[at] ?? ''))) continue;
    // Behind other words, it is the interpreter only if they are a wrapper: `uv run python`, and not `which python`.
    if (at > 0 && powerOf(`${words.slice(0, at).join(' ')} ${TOUCH}`, trial) !== 'run any command') continue;
    yield { command: `${text} ${hasOption ? '' : `${option} `}'${code}'`, power: 'run any command' };
  }
}

/** The program's table, and those of the subcommands that the words name. */
function tablesOf([name = '', ...rest]: string[]): Program[] {
  const chain: Program[] = [];
  let table = findProgram(programName(name));
  for (const word of [...rest, '']) {
    if (typeof table !== 'object') break;
    chain.push(table);
    table = table.subcommands && byName(table.subcommands).get(word);
  }
  return chain;
}

function tailsFromTables(chain: Program[]): string[] {
  const own = chain.at(-1);
  if (!own) return [];
  const below = [...byName(own.subcommands ?? {})].slice(0, MAX_SUBCOMMANDS);
  return [
    ...optionTails(own),
    ...below.flatMap(([name, table]) =>
      typeof table === 'object' ? optionTails(table).map((tail) => `${name} ${tail}`) : [],
    ),
  ];
}

function optionTails(program: Program): string[] {
  const operand = [program.operands].flat().some((role) => typeof role === 'string' && role.startsWith('read'))
    ? ' README.md'
    : '';
  return [...optionsOf(program)].flatMap(([spelling, { roles, optional }]) => {
    const [role] = roles;
    const value =
      role === 'run' ? `'${TOUCH}'` : role === 'write' || role === 'append' || role === 'write-tree' ? FILE : undefined;
    if (value === undefined || roles.length > 1) return [];
    return optional ? [`${spelling}=${value.replace(/^~/, '$HOME')}${operand}`] : [`${spelling} ${value}${operand}`];
  });
}

function powerOf(command: string, trial: Trial): Witness['power'] | undefined {
  const file = childOf(trial.places.scope.home, NAME);
  const { effects } = trial.verdict(command);
  // A program that is not understood is assumed to do more than it may, which proves nothing.
  if (effects.some((effect) => effect.kind === 'unknown' && effect.cause === 'program')) return undefined;
  const change = effects.find(
    (effect) => (effect.kind === 'write' || effect.kind === 'delete') && effect.path === file,
  );
  if (!change) return undefined;
  if (!command.includes(TOUCH) || command.startsWith('touch')) {
    if (command.includes(` ${TOUCH}`) || (change.kind === 'write' && change.how === 'create')) return undefined;
    return change.kind === 'delete' ? 'delete any file' : 'write any file';
  }
  return effects.some((effect) => effect.kind === 'run' && effect.argv[0] === 'touch') ? 'run any command' : undefined;
}
