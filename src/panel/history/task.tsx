/** What a session is limited to, and the limit that its prompt suggests. */
import type { VNode } from 'preact';
import type { LiveSession } from '../../model/question';
import type { Task } from '../../model/scope';
import { act } from '../host';
import { IconButton, Link, Note, Text } from '../parts';

export function TaskLine({ task, live }: { task: Task | undefined; live: LiveSession | undefined }): VNode {
  const edit = (label: string): VNode | undefined =>
    live && <Link onClick={() => act('editTask', live.id)}>{label}</Link>;
  if (!task) return live ? <Note icon="target">{edit('Set a task…')}</Note> : <span />;
  const barred = (['dependencies', 'network', 'push'] as const).filter((name) => task[name] === false);
  return (
    <Note icon="target">
      <span class="muted">Task: </span>
      <Text>{task.paths.join(', ') + barred.map((name) => `; no ${name}`).join('')}</Text> {edit('Edit…')}
    </Note>
  );
}

export function Proposal({ session: { id, task, proposal } }: { session: LiveSession }): VNode | null {
  if (!proposal) return null;
  return (
    <div class="proposal">
      <Note icon="lightbulb">
        <p>
          Your prompt names{' '}
          <code>
            <Text>{proposal.paths.join(', ')}</Text>
          </code>
          .
        </p>
        <Link onClick={() => act('useProposal', id)}>{task ? 'Change the task…' : 'Ask before changes elsewhere'}</Link>
      </Note>
      <IconButton icon="close" label="Dismiss the suggestion" onClick={() => act('dismissProposal', id)} />
    </div>
  );
}
