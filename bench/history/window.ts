/**
 * `window STATE` opens the built panel in Chromium, on the built history worker, and does what a window does. It prints
 * its timings and the growth of its own memory, as JSON.
 */
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { bundledPage } from '../../src/editor/panel/page';
import { HistoryClient } from '../../src/history/client';
import type { Request } from '../../src/model/calls';
import type { PanelState } from '../../src/model/panel';
import { launchBrowser } from '../../test/support/editor/workbench.mjs';
import { COMMON_WORD, RARE_WORD, ROOT } from './events';

export interface Figures {
  paint: number;
  common: number;
  rare: number;
  megabytes: number;
}

const ORIGIN = 'http://panel.localhost';
const BUNDLE = { path: 'dist/panel', address: ORIGIN, origin: ORIGIN };
const STATE: PanelState = {
  questions: [],
  live: [],
  locks: [],
  mode: { kind: 'enforce', icon: 'shield', name: 'Enforcing', meaning: '' },
  coverage: [],
  roots: [ROOT],
  problems: [],
};

/** Resolves, in the frame after a row with the text shows, to the milliseconds since `from`. */
function shown(page: Page, selector: string, text: string, from: number): Promise<number> {
  return page.evaluate(
    async ([selector, text, from]) => {
      const nextFrame = () => new Promise(requestAnimationFrame);
      while (!document.querySelector(selector)?.textContent?.includes(text)) await nextFrame();
      await nextFrame();
      return performance.now() - from;
    },
    [selector, text, from] as const,
  );
}

async function timeSearch(page: Page, word: string): Promise<number> {
  const typed = await page.evaluate((value) => {
    const box = document.querySelector('search input') as HTMLInputElement;
    box.value = value;
    box.dispatchEvent(new Event('input', { bubbles: true }));
    return performance.now();
  }, word);
  return shown(page, '.results .row', word, typed);
}

const [stateFolder] = process.argv.slice(2);
const browser = await launchBrowser({ env: { HOME: stateFolder, PATH: process.env.PATH } });
const page = await browser.newPage({ viewport: { width: 300, height: 800 } });
const workerOn = (folder: string) => new HistoryClient(join(process.cwd(), 'dist/history-worker.js'), folder, () => {});
let history = workerOn(join(stateFolder, 'empty'));
await page.route(`${ORIGIN}/**`, (route) => {
  const { pathname } = new URL(route.request().url());
  if (pathname === '/') return route.fulfill({ contentType: 'text/html', body: bundledPage('panel', BUNDLE) });
  return route.fulfill({ path: join(BUNDLE.path, pathname) });
});
await page.exposeFunction('ask', async ({ name, args }: Request) => {
  if (name === 'state') return { value: STATE };
  return { packed: Buffer.from(await history.call('packed', name as 'agents', args)).toString('base64') };
});
await page.addInitScript(`acquireVsCodeApi = () => ({
  async postMessage(request) {
    const { value, packed } = await ask(request);
    postMessage({ type: 'reply', id: request.id, value: value ?? Uint8Array.from(atob(packed), (c) => c.charCodeAt(0)) });
  },
})`);
// An editor's browser has long since started and found its fonts. The worker starts afresh.
await page.goto(ORIGIN);
await shown(page, '.empty', '', 0);
history.dispose();
history = workerOn(stateFolder);

const before = process.memoryUsage.rss();
let peak = before;
const sampling = setInterval(() => (peak = Math.max(peak, process.memoryUsage.rss())), 10);
history.warmUp([ROOT]);
await page.goto(ORIGIN, { waitUntil: 'commit' });
const paint = await shown(page, '.turns .row', '', 0);
const background = [history.call('verify', 'quick'), history.call('badges', [ROOT])] as const;
const common = await timeSearch(page, COMMON_WORD);
const rare = await timeSearch(page, RARE_WORD);
const [{ problems }] = await Promise.all([...background, history.call('tidy', { days: 0, megabytes: 0 })]);
if (problems.length > 0) throw new Error(`The made-up history is not sound: ${problems[0].message}`);
const pageHeap = await page.evaluate<number>('performance.memory.usedJSHeapSize');
clearInterval(sampling);
console.log(JSON.stringify({ paint, common, rare, megabytes: (peak - before + pageHeap) / 2 ** 20 } satisfies Figures));
history.dispose();
await browser.close();
