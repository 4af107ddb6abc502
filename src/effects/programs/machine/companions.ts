/** Tools that keep worktrees and records for agents. Only what looks is listed: the rest runs hooks, and is unknown. */
import { group, LOOKS } from '../outcomes';
import type { Programs } from '../program';

export const COMPANIONS: Programs = {
  workmux: group({ 'list ls status path capture wait docs changelog completions help': LOOKS }),
  wt: group({ 'list help': LOOKS }),
  entire: group({
    'status version help': LOOKS,
    explain: {
      flags: '--short --full --raw-transcript --no-pager',
      options: { '--session --commit --checkpoint': 'text' },
    },
    'checkpoint session': group({ list: LOOKS }),
  }),
};
