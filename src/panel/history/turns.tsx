/** A session's timeline, oldest first. */
import type { VNode } from 'preact';
import { count, oneLine } from '../../model/narration';
import type { Row, UndoRow } from '../../model/timeline';
import { Code, Fold, Icon, isOpen, Text } from '../parts';
import { Time } from '../time';
import { ActionView } from './action';
import { actionsIn, type Item, outline } from './outline';
import { UndoLink } from './undo';

const OPEN_TURNS = 3;
/** About what two lines of a narrow panel hold. */
const SHORT_PROMPT = 50;

export function Turns({ rows, roots }: { rows: Row[]; roots: string[] }): VNode {
  const turns = outline(rows);
  return (
    <ol class="turns" aria-label="Timeline">
      {turns.map(({ prompt, items }, index) => {
        if (!prompt)
          return (
            <li key="start">
              <Items items={items} roots={roots} />
            </li>
          );
        const label = (
          <>
            <Icon name="comment" label="Prompt" />
            <span class="grow prompt" title={oneLine(prompt.text, 600)}>
              <Text>{prompt.text.slice(0, 400)}</Text>
            </span>
          </>
        );
        return (
          <li key={prompt.id}>
            <Fold id={prompt.id} class="branch" atFirst={index >= turns.length - OPEN_TURNS} label={label}>
              {prompt.text.length > SHORT_PROMPT && (
                <Fold id={`whole-${prompt.id}`} class="quiet" label={<span class="muted small">The whole prompt</span>}>
                  <div class="detail">
                    <Code text={prompt.text} />
                  </div>
                </Fold>
              )}
              {items.length > 0 ? <Items items={items} roots={roots} /> : <p class="muted small padded">No actions.</p>}
            </Fold>
          </li>
        );
      })}
    </ol>
  );
}

function Items({ items, roots }: { items: Item[]; roots: string[] }): VNode {
  return (
    <ol>
      {items.map((item) => (
        <li key={item.id}>
          <ItemView item={item} roots={roots} />
        </li>
      ))}
    </ol>
  );
}

function ItemView({ item, roots }: { item: Item; roots: string[] }): VNode {
  if (item.type === 'action') return <ActionView row={item} roots={roots} />;
  if (item.type === 'undo') return <UndoView row={item} roots={roots} />;
  const actions = actionsIn(item.items);
  const label =
    item.type === 'quiet' ? (
      <span class="grow muted">{count(actions.length, 'quiet action')}</span>
    ) : (
      <>
        <Icon name="type-hierarchy-sub" label="Subagent" />
        <span class="grow clip">
          <Text>{item.name}</Text>
        </span>
        <span class="aside">{count(actions.length, 'action')}</span>
      </>
    );
  const atFirst = item.type === 'subagent' || actions.some(({ id }) => isOpen(id));
  return (
    <Fold id={`${item.id}-${actions[0]?.id}`} class="branch" atFirst={atFirst} label={label}>
      <Items items={item.items} roots={roots} />
    </Fold>
  );
}

function UndoView({
  row: { id, session, time, changed, failed, undone },
  roots,
}: {
  row: UndoRow;
  roots: string[];
}): VNode {
  const label = (
    <>
      <Icon name="discard" tone={failed ? 'bad' : ''} />
      <span class={undone ? 'grow undone' : 'grow'}>
        You undid {changed > 0 ? `changes to ${count(changed, 'file')}` : 'changes to folders'}
      </span>
      <span class="aside">{failed ? 'incomplete' : undone ? 'taken back' : <Time of={time} />}</span>
    </>
  );
  return (
    <Fold id={id} class="action" label={label}>
      <div class="detail">
        <UndoLink target={{ session, id }} roots={roots} label="Take back this undo…" done={undone === 'wholly'} />
      </div>
    </Fold>
  );
}
