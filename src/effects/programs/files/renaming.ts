/** `rename`: Perl's takes an expression, and util-linux's two strings. */

import { linesOf } from '../../../shell/streams';
import { isKnown, UNKNOWN } from '../../../shell/text';
import type { Programs } from '../program';
import { reportUnreadable } from './code';
import { isHarmlessPerl } from './perl';
import { exactRegex, LONGEST_SUBJECT } from './regex';

/** What a plain `s/old/new/` makes of a name. */
function substituted(expression: string, name: string): string {
  const [, pattern, replacement = '', flags = ''] = /^s\/([^/]*)\/([^/]*)\/([gi]*);?$/.exec(expression) ?? [];
  const isPlain = pattern && !/[$@][\w{]/.test(pattern) && !/\\[^.]|@|\$(?![1-9](?!\d))/.test(replacement);
  const regex = isPlain ? exactRegex(pattern, 'perl', [...new Set(flags)].join('')) : undefined;
  const isShort = isKnown(name + replacement) && (name + replacement).length <= LONGEST_SUBJECT;
  return regex && isShort ? name.replace(regex, replacement.replaceAll('\\.', '.')) : UNKNOWN;
}

export const RENAMING: Programs = {
  'rename prename file-rename': {
    flags: '-v --verbose -n --nono --no-act --dry-run -f --force -o --no-overwrite',
    does: (call, args) => {
      const [first = '', ...rest] = args.operands;
      const isPerl = /^(s|y|tr)\W|[$;]/.test(first);
      if (isPerl && !isHarmlessPerl(first)) reportUnreadable(call, first);
      if (args.has('-n --nono --no-act --dry-run')) return;
      const names = isPerl && rest.length === 0 ? linesOf(call.stdin.text) : rest.slice(Number(!isPerl));
      for (const name of names) {
        const renamed = isPerl ? substituted(first, name) : name.replace(first, () => rest[0] as string);
        if (renamed !== name) call.move(name, renamed);
      }
    },
  },
};
