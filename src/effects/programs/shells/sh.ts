/** bash and its kin, started as programs. */
import { OPTION_LETTERS } from '../../../shell/builtins/settings';
import { reportHiddenCode } from '../../../shell/system';
import { isWild, NOTHING, type Stream, UNKNOWN } from '../../../shell/text';
import type { Call, ShellOptions } from '../../call';
import type { Programs } from '../program';

const PLAIN_LETTERS = /^[-+][abcefhilmnrsuvxBCEPTo]+$/;
const PLAIN_WORDS = /^--(login|noprofile|norc|no-rcs|posix|noediting|verbose|restricted)$/;

export const POSIX_SHELLS: Programs = { 'sh bash dash ash ksh mksh zsh': startShell };

function startShell(call: Call): Stream | undefined {
  const words = [...call.args];
  const options: string[] = [];
  let letters = '';
  while (/^[-+]/.test(words[0] ?? '')) {
    const word = words.shift() as string;
    if (word === '--' || word === '-') break;
    if (word === '-O') options.push(words.shift() ?? '');
    else if (PLAIN_LETTERS.test(word)) {
      const named = [...word.slice(1)].map((letter) => (letter === 'o' ? words.shift() : OPTION_LETTERS[letter]));
      if (word.startsWith('-')) options.push(...named.filter((option) => option !== undefined));
      letters += word.startsWith('-') ? word : word.replace(/[^c]/g, '');
    } else if (!PLAIN_WORDS.test(word))
      call.unknown(`Scopegate does not know the option ${word} of ${call.name}.`, [word]);
  }
  const settings: ShellOptions = { shell: call.name === 'zsh' ? 'zsh' : 'bash', options };
  const [first, ...rest] = words;
  if (letters.includes('n') && !letters.includes('i') && !call.args.some((word) => word.startsWith('+'))) {
    // A syntax error prints the line that holds it.
    if (first !== undefined && !letters.includes('c')) call.read(first);
    return NOTHING;
  }
  if (letters.includes('c')) return call.shell(first ?? '', { ...settings, scriptName: rest[0], args: rest.slice(1) });
  if (first !== undefined && !letters.includes('s')) {
    return call.script(first, (text, inner) => inner.shell(text, { ...settings, scriptName: first, args: rest }));
  }
  const { stdin } = call;
  if (stdin.downloaded || stdin.text === UNKNOWN) {
    reportHiddenCode(call, [stdin]);
    return undefined;
  }
  // Any of the lines may be missing, so none can be counted on to set the scene for the next.
  if (stdin.someLines && !isWild(stdin.text) && /\n./.test(stdin.text)) {
    for (const line of new Set(stdin.text.split('\n'))) call.shell(line, { ...settings, maybe: true });
  }
  return call.shell(stdin.text, { ...settings, args: words, stdin: { text: UNKNOWN }, maybe: stdin.someLines });
}
