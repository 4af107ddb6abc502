/** Draws one sheet: a summary, rows that may be ticked, and the buttons that act on them. */
import { type JSX, render } from 'preact';
import { useState } from 'preact/hooks';
import type { Row, SheetNews, SheetReply } from '../../model/sheet';
import { visible } from '../../model/visible';

declare function acquireVsCodeApi(): { postMessage(reply: SheetReply): void };

const editor = acquireVsCodeApi();

function RowText({ row: { tag, text, detail, warning }, code }: { row: Row; code?: boolean }): JSX.Element {
  return (
    <>
      {tag && <span class="tag">{tag}</span>}
      <span class="words">
        {code ? <code>{visible(text)}</code> : <span>{visible(text)}</span>}
        {detail && <span class="detail">{visible(detail)}</span>}
        {warning && <span class="warning">Warning: {visible(warning)}</span>}
      </span>
    </>
  );
}

function Page({ sheet: { title, summary, sections }, buttons }: SheetNews): JSX.Element {
  const choices = sections.find(({ ticks }) => ticks);
  const all = [...(choices?.rows.keys() ?? [])];
  const [ticked, setTicked] = useState(choices?.ticks === 'on' ? all : []);
  const toggle = (index: number): void =>
    setTicked((now) => all.filter((each) => (each === index) !== now.includes(each)));
  const press = (button?: string): void => editor.postMessage({ type: 'press', button, ticked });
  const isFull = ticked.length === all.length;
  return (
    <>
      <h1>{visible(title)}</h1>
      <p>{visible(summary)}</p>
      {sections.map(({ heading, rows, ticks, code }) => (
        <section key={heading}>
          <h2>{heading}</h2>
          <ul>
            {rows.map((row, index) => (
              <li key={index}>
                {ticks ? (
                  <label>
                    <input type="checkbox" checked={ticked.includes(index)} onChange={() => toggle(index)} />
                    <RowText row={row} code={code} />
                  </label>
                ) : (
                  <RowText row={row} code={code} />
                )}
              </li>
            ))}
          </ul>
        </section>
      ))}
      <footer>
        {buttons.map((button, index) => (
          <button
            key={button}
            type="button"
            class={index === 0 ? 'usual' : ''}
            disabled={choices && ticked.length === 0}
            onClick={() => press(button)}
          >
            {button}
          </button>
        ))}
        {all.length > 1 && (
          <button type="button" onClick={() => setTicked(isFull ? [] : all)}>
            {isFull ? 'Tick None' : 'Tick All'}
          </button>
        )}
        <button type="button" onClick={() => press()}>
          {buttons.length > 0 ? 'Not Now' : 'Close'}
        </button>
        {choices && <span role="status" class="detail">{`${ticked.length} of ${all.length} ticked`}</span>}
      </footer>
    </>
  );
}

window.addEventListener('message', ({ data }: MessageEvent<SheetNews>) =>
  render(<Page {...data} />, document.querySelector('main') ?? document.body),
);
editor.postMessage({ type: 'ready' });
