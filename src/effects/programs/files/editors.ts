/** Editors. Opened on a file they may change it; given commands, they may do anything. */

import { linesOf } from '../../../shell/streams';
import { isFed, isWild } from '../../../shell/text';
import type { Call } from '../../call';
import type { Program, Programs } from '../program';
import { reportUnreadable } from './code';

/** Moving, deleting, printing, saving under the same name, and a substitution that evaluates nothing. */
const PLAIN_COMMAND = /^:?[\d,$%.]*(w|wq|x|q|q!|wq!|d|p|n|s\/[^/|]*\/[^/|]*\/[gi\d]*)?$/;

function checkCommands(call: Call, commands: string[]): void {
  const isPlain = (command: string): boolean =>
    PLAIN_COMMAND.test(command) && !command.includes('\\=') && !isWild(command);
  const other = commands.find((command) => !isPlain(command));
  if (other !== undefined) reportUnreadable(call, other);
}

function open(call: Call, word: string): void {
  if (/^\w+:\/\//.test(word)) call.connect(word, 'send');
  else if (word !== '-') call.write(word, { how: 'edit' });
}

const VI: Program = {
  flags: '-e -E -s -R -n -N -b -d -o -O -p --clean --noplugin --headless',
  options: { '-c --cmd': 'text' },
  does: (call, args) => {
    const [commands, files] = [true, false].map((wanted) =>
      args.operands.filter((word) => word.startsWith('+') === wanted),
    );
    const given = [...args.values('-c'), ...(commands ?? []).map((word) => word.slice(1))];
    const quits = !isFed(call.stdin) && /^:?(w?q!?|x)$/.test(given.at(-1) ?? '');
    checkCommands(call, quits ? given : [...given, ...linesOf(call.stdin.text)]);
    for (const word of files ?? []) open(call, word);
  },
};

export const EDITORS: Programs = {
  'vi vim nvim view ex vimdiff': VI,
  'ed red': {
    flags: '-s --quiet --silent -v -E',
    options: { '-p --prompt': 'text' },
    operands: (call, word) => (word.startsWith('!') ? void call.shell(word.slice(1)) : open(call, word)),
    does: (call) => {
      let isInText = false;
      const commands = linesOf(call.stdin.text).filter((line) => {
        const isCommand = !isInText && !/^[\d,$]*[aic]$/.test(line);
        isInText = isInText ? line !== '.' : !isCommand;
        return isCommand || isWild(line);
      });
      checkCommands(call, commands);
    },
  },
  'nano pico micro hx': {
    flags: '-w -l -c -m -i -v',
    operands: (call, word) => (word.startsWith('+') ? undefined : open(call, word)),
  },
};
