import type { Stream } from '../../shell/text';
import type { Call } from '../call';

/** Programs by name. A key may hold several names: `'gawk mawk awk'`. */
export type Programs = Record<string, Program | Handler>;

/** For a program whose command line fits no table. It returns what the program prints, if that can be known. */
// biome-ignore lint/suspicious/noConfusingVoidType: most handlers return nothing
export type Handler = (call: Call) => Stream | undefined | void;

/** What a program, or one of its subcommands, does with its command line. */
export interface Program {
  /** Options that take no value, with spaces between: `'-r --recursive -v'`. They may take one after `=`. `-NUM` is `-20`. */
  flags?: string;
  /** Options that take a value, each key with its spellings: `{ '-o --output': 'write' }`. Several roles, several values. */
  options?: Record<string, Role | Role[]>;
  /** Options that take a value only when it is attached: `-i.bak`, `--color=auto`. */
  optional?: Record<string, Role>;
  /** No option beyond those listed can write, read or run anything, so others pass. Otherwise they are unknown. */
  open?: boolean;
  /** No option at all can change the verdict, so a word that is only known at run time may be one. */
  inert?: boolean;
  /**
   * False if a lone `--help` or `--version` does not stop it, as when it hands its arguments to a script. `always` if it
   * has no plug-ins, so that even a subcommand that is not listed only prints its help.
   */
  help?: false | 'always';
  /** The role of every operand, or one for each with the last repeated. `text` by default. */
  operands?: Role | Role[];
  /** The operand that is meant when there is none. */
  defaultOperand?: string;
  /** `getopt` by default: bundled short options, and unambiguous abbreviations. `words`: `-name`, `--name`, whole. */
  style?: 'getopt' | 'words';
  /** In the `words` style: a long option may be cut short, as with npm and Python's and Ruby's parsers. */
  abbreviates?: boolean;
  /** Options end at the first operand, as for a wrapper. */
  optionsFirst?: boolean;
  /** Keys may hold aliases. The parent's options hold in them too. One that is not listed goes to `does`, or is unknown. */
  subcommands?: Programs;
  /** What it prints: some of the lines of its input, a short token (see shell/text.ts), or nothing. */
  prints?: 'lines' | 'token' | 'nothing';
  /** What the roles cannot say. It runs after them, and its result, if any, is what the program prints. */
  // biome-ignore lint/suspicious/noConfusingVoidType: most return nothing
  does?: (call: Call, args: Arguments) => Stream | undefined | void;
}

/** What a program does with one word. For `read`, `write` and their kin, `-` is the standard stream. */
export type Role =
  | 'text' // nothing: a pattern, a number, a name, a path that is only listed
  | 'read'
  | 'read-tree'
  | 'measure' // reads it, and prints only a count or a digest
  | 'settings' // reads it, and prints none of it
  | 'write'
  | 'write-tree' // writes somewhere in this folder
  | 'append'
  | 'edit'
  | 'edit-tree'
  | 'delete'
  | 'load' // runs code from it: fine in the workspace, unknown elsewhere
  | 'folder' // works in this folder
  | 'run' // shell text
  | 'fetch' // a URL or a host
  | 'unknown' // it does something that cannot be followed
  | ((call: Call, value: string) => void);

/** A parsed command line. An option is looked up by any of its listed spellings. */
export interface Arguments {
  operands: string[];
  /** How many operands came before `--`, if there was one. */
  beforeDashes?: number;
  /** The subcommands that led here: `['pr', 'view']` */
  subcommand: string[];
  /** Options in order, by their full spelling, the parents' included. */
  given: { name: string; value?: string; operandsBefore?: number }[];
  /** What the roles read and may print: the standard input, if there was no operand to read. */
  inputs: Stream[];
  /** In an open program: the places of operands that may be the value of the unlisted option before them. */
  doubtful: Map<number, string>;
  /** A word that is only known at run time stands where an option could. */
  wild: boolean;
  /** `has('-f --force')`. False after a later `--no-force`, and for `--force=false`. */
  has(spellings: string): boolean;
  /** The last one given. */
  value(spellings: string): string | undefined;
  values(spellings: string): string[];
}
