/** A question's answers. Nothing here takes focus by itself, and no answer has a shortcut. */
import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { wideningText } from '../../model/narration';
import { type Answer, allowLabel, type Question } from '../../model/question';
import { act } from '../host';
import { Check, Icon, Text } from '../parts';

/** In milliseconds. A click that was meant for what was there before must not approve. */
const SETTLING = 600;

export function Answers({ question, place }: { question: Question; place: number }): VNode {
  const { id, choices, taskAdditions, asker } = question;
  const [more, setMore] = useState(false);
  const [choice, setChoice] = useState(0);
  const [subagents, setSubagents] = useState(false);
  const [everywhere, setEverywhere] = useState(false);
  const settled = useSettled(place);
  const note = useRef<HTMLInputElement>(null);

  const deny = (): void => void act('answer', id, { kind: 'deny', note: note.current?.value.trim() || undefined });
  const approve = (answer: Answer, label: string, classes = ''): VNode => (
    <button
      type="button"
      class={`button ${classes}`}
      aria-disabled={!settled}
      onKeyDown={(event) => event.repeat && event.key !== 'Tab' && event.preventDefault()}
      onClick={() => settled && act('answer', id, answer)}
    >
      {label}
    </button>
  );
  const covers = choices.map((grants) => grants.map(({ label }) => label).join(' and '));
  return (
    <>
      <div class="buttons">
        {approve({ kind: 'once' }, allowLabel(question), 'primary')}
        {question.confinable && approve({ kind: 'confined' }, 'Run Confined')}
        <button type="button" class="button" onClick={deny}>
          Deny
        </button>
      </div>
      <button type="button" class="link" aria-expanded={more} onClick={() => setMore(!more)}>
        <Icon name={more ? 'chevron-down' : 'chevron-right'} />
        {moreLabel(question)}
      </button>
      {more && (
        <div class="more-answers">
          {taskAdditions && (
            <fieldset>
              <legend>
                Let this session{' '}
                <strong>
                  <Text>{wideningText(taskAdditions)}</Text>
                </strong>
              </legend>
              {approve({ kind: 'add-to-task' }, 'Add to Task')}
            </fieldset>
          )}
          {covers.length > 0 && (
            <fieldset>
              <legend>
                Stop asking about
                {covers.length === 1 && (
                  <>
                    {' '}
                    <strong>
                      <Text>{covers[0] ?? ''}</Text>
                    </strong>
                  </>
                )}
              </legend>
              {covers.length > 1 &&
                covers.map((text, index) => (
                  <label>
                    <input
                      type="radio"
                      name={`choice-${id}`}
                      checked={choice === index}
                      onChange={() => setChoice(index)}
                    />
                    <span>
                      <Text>{text}</Text>
                    </span>
                  </label>
                ))}
              {approve({ kind: 'session', choice, subagents }, 'Allow for This Session')}
              <Check checked={subagents} onChange={setSubagents}>
                Its subagents too
              </Check>
              {approve(
                { kind: 'always', choice, everywhere },
                everywhere ? 'Always Allow Everywhere' : 'Always Allow in This Repository',
              )}
              <Check checked={everywhere} onChange={setEverywhere}>
                In every repository
              </Check>
            </fieldset>
          )}
          {asker.terminal !== undefined && (
            <fieldset>
              <legend>Typed this yourself? Run it, and stop gating that terminal.</legend>
              {approve({ kind: 'take-over' }, 'Take Over')}
            </fieldset>
          )}
          <fieldset>
            <legend>Tell the agent what to do instead</legend>
            <input
              ref={note}
              type="text"
              aria-label="Note to the agent"
              onKeyDown={(event) => event.key === 'Enter' && !event.isComposing && deny()}
            />
            <button type="button" class="button" onClick={deny}>
              Deny with Note
            </button>
          </fieldset>
        </div>
      )}
    </>
  );
}

function moreLabel({ taskAdditions, choices }: Question): string {
  if (taskAdditions) return 'Widen the task, or add a note';
  return choices.length > 0 ? 'Always allow, or add a note' : 'More answers';
}

/** False for a moment after the card appears, and after it moves up into another's place. */
function useSettled(place: number): boolean {
  const [settled, setSettled] = useState(false);
  useLayoutEffect(() => {
    setSettled(false);
    const timer = setTimeout(() => setSettled(true), SETTLING);
    return () => clearTimeout(timer);
  }, [place]);
  return settled;
}
