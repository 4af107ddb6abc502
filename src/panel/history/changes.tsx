import type { VNode } from 'preact';
import type { Change } from '../../model/event';
import { shortPath } from '../../model/narration';
import { act } from '../host';
import { Icon, Some, Text } from '../parts';

const KINDS = {
  created: { name: 'diff-added', tone: 'good', label: 'Created' },
  modified: { name: 'diff-modified', tone: 'changed', label: 'Modified' },
  deleted: { name: 'diff-removed', tone: 'bad', label: 'Deleted' },
};

interface Props {
  session: string;
  changes: Change[];
  roots: string[];
  against: 'now' | 'after';
}

/** Each opens in the diff view. */
export function ChangeList({ session, changes, roots, against }: Props): VNode {
  return (
    <Some items={changes} first={10} class="changes">
      {(change) => {
        const path = shortPath(change.path, roots).replace(/\/$/, '');
        const cut = path.lastIndexOf('/');
        return (
          <button
            type="button"
            class="row"
            title={change.path}
            onClick={() => act('showChanges', session, [change], against)}
          >
            <Icon {...KINDS[change.kind]} />
            <span class="grow clip">
              <Text>{path.slice(cut + 1)}</Text>{' '}
              <span class="muted small">
                <Text>{path.slice(0, Math.max(cut, 0))}</Text>
              </span>
            </span>
            {change.surprise && (
              <span class="tag" title="It changed while the action ran. Another program may have done it.">
                not predicted
              </span>
            )}
          </button>
        );
      }}
    </Some>
  );
}
