/** The three places that an interpreter takes its code from: an argument, its standard input, or a file. */

import { type Stream, UNKNOWN } from '../../../shell/text';
import type { Call } from '../../call';
import { reportUnknownCode } from '../reports';

/** Reports what some code does, and returns what it prints. `path` is undefined unless it is a file. */
export type Follow = (source: string, call: Call, path?: string) => Stream | undefined;

export function runsStandardInput(call: Call, follow: Follow): Stream | undefined {
  const { stdin } = call;
  if (stdin.downloaded) {
    call.report({ kind: 'unknown', cause: 'download', what: `Runs code from the network with ${call.name}.` });
    return undefined;
  }
  if (stdin.text === '') {
    reportUnknownCode(call, `Opens a ${call.name} prompt, whose input is not checked.`);
    return undefined;
  }
  return follow(stdin.someLines ? UNKNOWN : stdin.text, call);
}

export function runsFile(call: Call, word: string | undefined, follow: Follow): Stream | undefined {
  const isInput = word === undefined || word === '-' || word === '/dev/stdin';
  return isInput ? runsStandardInput(call, follow) : call.script(word, follow);
}

/** True if the command line only asks for the version or the usage. */
export function onlyAsksAbout({ args }: Call): boolean {
  return args.length === 1 && /^(--?version|--?help|-h|-VV?)$/.test(args[0] as string);
}

/** A role for a script in a language that has no reader: project code if it is committed, and otherwise unknown. */
export function unreadScript(call: Call, word: string): void {
  call.script(word, (_text, inner) => reportUnknownCode(inner, `Runs ${word}, which cannot be followed.`));
}
