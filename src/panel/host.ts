/** The page's line to the extension. */
import { useLayoutEffect, useState } from 'preact/hooks';
import { type Call, createCaller, type Reply, type Request } from '../model/calls';
import { unpacked } from '../model/packed';
import type { PanelCalls, PanelNews } from '../model/panel';

declare function acquireVsCodeApi(): { postMessage(request: Request): void };

type News = PanelNews | { type: 'error'; message: string } | { type: 'say'; text: string };

const editor = acquireVsCodeApi();
const caller = createCaller<PanelCalls>((request) => editor.postMessage(request));
const listeners = new Set<(news: News) => void>();

/** Unpacking can take a while, and messages must keep their order. */
let heard: Promise<void> = Promise.resolve();

window.addEventListener('message', ({ data }: MessageEvent<Reply | PanelNews>) => {
  heard = heard.then(() => (data.type === 'reply' ? settle(data) : publish(data))).catch(reportError);
});

async function settle(reply: Reply): Promise<void> {
  try {
    caller.settle({ ...reply, value: await unpacked(reply.value) });
  } catch (error) {
    caller.settle({ ...reply, error: `The answer could not be read: ${error}` });
  }
}

export const call: Call<PanelCalls> = caller.call;

export function publish(news: News): void {
  for (const listener of listeners) listener(news);
}

export function reportError({ message }: Error): void {
  publish({ type: 'error', message });
}

/** For a call whose result is not needed. A failure shows at the top of the panel. */
export const act = ((name, ...args) => call(name, ...args).catch(reportError)) as Call<PanelCalls>;

export function listen(listener: (news: News) => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Undefined until the first answer. With `live`, it asks again when history changes, one call at a time. */
export function useAnswer<T>(ask: () => Promise<T>, inputs: unknown[], live = false): T | undefined {
  const [answer, setAnswer] = useState<T>();
  useLayoutEffect(() => {
    let [wanted, busy, stale] = [true, false, false];
    const load = async (): Promise<void> => {
      stale = true;
      if (busy) return;
      busy = true;
      while (stale && wanted) {
        stale = false;
        await ask().then((value) => wanted && setAnswer(value), reportError);
      }
      busy = false;
    };
    void load();
    const stop = listen((news) => live && news.type === 'history' && load());
    return () => {
      wanted = false;
      stop();
    };
  }, [...inputs, live]);
  return answer;
}
