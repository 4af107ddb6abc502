/** For programs that take a small program of their own: sed, awk, jq, perl. */

import { isKnown, type Stream } from '../../../shell/text';
import type { Call } from '../../call';
import { reportUnknownCode } from '../reports';

/** Follows the inline parts as one text, and each file as a script, which is project code if it is committed. */
export function withProgramText(
  call: Call,
  inline: string[],
  files: string[],
  follow: (text: string, call: Call) => Stream | undefined,
): Stream | undefined {
  const printed = inline.length > 0 ? follow(inline.join('\n'), call) : undefined;
  for (const word of files) {
    if (word === '-' || word === '/dev/stdin') follow(call.stdin.text, call);
    else call.script(word, follow);
  }
  return files.length === 0 ? printed : undefined;
}

export function reportUnreadable(call: Call, text: string): void {
  if (isKnown(text)) reportUnknownCode(call, `The ${call.name} program could not be followed.`);
  else
    call.report({
      kind: 'unknown',
      cause: 'value',
      what: `Part of the ${call.name} program is only known when it runs.`,
    });
}

/** The program reads one variable, or with no name all of them, and may print what it finds. */
export function printsEnvironment(call: Call, name?: string): Stream {
  return call.run(name === undefined ? ['printenv'] : ['printenv', name]);
}
