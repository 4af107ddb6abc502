import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test, vi } from 'vitest';
import { freePort } from '../../scripts/editor/launch.mjs';
import { createProfile } from '../../scripts/editor/profile.mjs';
import { ROOT } from '../../scripts/run.mjs';
import { setup } from '../support/editor/editor';
import { clickInToast, screenshot } from '../support/editor/window';
import { launchBrowser, VIEWPORT } from '../support/editor/workbench.mjs';

async function addressFrom(demo): Promise<string> {
  for await (const line of createInterface(demo.stdout)) if (line.includes('http://')) return line.trim();
  throw new Error('The demo ended without giving its address.');
}

async function visit(demo, profile) {
  const address = await addressFrom(demo);
  const stranger = await fetch(new URL('/', address), { redirect: 'manual' });
  expect(stranger.headers.get('location')).toContain('login');
  const browser = await launchBrowser(profile);
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: VIEWPORT });
  await page.goto(address, { timeout: 120_000 });
  return page;
}

async function attach(port: number) {
  const connect = () => chromium.connectOverCDP(`http://127.0.0.1:${port}`);
  const [context] = (await vi.waitFor(connect, { timeout: 120_000, interval: 1000 })).contexts();
  return context.pages()[0] ?? context.waitForEvent('page');
}

test('`npm start` opens an editor where a scripted agent meets the gate, and leaves nothing behind', async () => {
  const profile = createProfile();
  const port = setup.editors.quick.kind === 'desktop' && (await freePort());
  const args = ['scripts/tasks.mjs', 'start', ...(port ? [`--remote-debugging-port=${port}`] : [])];
  const env = { ...profile.env, SCOPEGATE_EDITOR_CACHE: setup.cache };
  const demo = spawn(process.execPath, args, { cwd: ROOT, env, stdio: ['ignore', 'pipe', 'inherit'] });
  const ended = once(demo, 'exit');
  onTestFinished(async () => {
    demo.kill();
    await ended;
    profile.remove();
  });
  const page = port ? await attach(port) : await visit(demo, profile);
  page.setDefaultTimeout(120_000);

  await page.getByText('wants to run “rm -rf ../other”').first().waitFor();
  const demoRoot = join(env.TMPDIR, readdirSync(env.TMPDIR).find((name) => name.startsWith('scopegate-')) ?? '');
  const inDemo = (path: string) => join(demoRoot, 'home/code', path);
  expect(existsSync(inDemo('shop/dist'))).toBe(false);
  expect(readFileSync(inDemo('shop/CHANGELOG.md'), 'utf8')).toContain('whole cents');
  // The card's buttons are dimmed for a moment, and this picture is the README's.
  await page.waitForTimeout(1000);
  await screenshot(page, 'demo');

  await clickInToast(page, 'rm -rf ../other', 'Deny');
  await clickInToast(page, 'cat .env', 'Deny');
  await clickInToast(page, 'rm ideas.md', 'Allow Once');
  await page.getByText('The demo agent has finished').first().waitFor();
  await screenshot(page, 'demo finished');
  expect(existsSync(inDemo('other/README.md'))).toBe(true);
  expect(existsSync(inDemo('shop/ideas.md'))).toBe(false);

  demo.kill('SIGINT');
  expect(await ended).toEqual([0, null]);
  expect(existsSync(demoRoot)).toBe(false);
});
