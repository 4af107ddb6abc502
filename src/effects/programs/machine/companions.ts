/** Tools that keep worktrees and records for agents. What runs hooks, deletes or reaches a remote stays unknown. */
import { group, LOOKS } from '../outcomes';
import type { Program, Programs } from '../program';
import { worksIn } from '../toolchains/places';

/** It changes the issue store, which lies in the project. */
const FILES_ISSUE: Program = {
  open: true,
  options: {
    '-f --file --body-file --design-file --reason-file': 'read',
    '-d --description --title --notes --append-notes --design --acceptance -r --reason -l --labels': 'text',
    '--repo --rig': 'unknown',
  },
  does: (call) => worksIn(call),
};

export const COMPANIONS: Programs = {
  bd: group(
    {
      'list show ready blocked search count status stats statuses stale children where info prime version help': LOOKS,
      'create update close reopen comment comments note dep label': FILES_ISSUE,
    },
    { '--db': 'edit', '-C --directory': 'folder', '--actor': 'text' },
  ),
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
