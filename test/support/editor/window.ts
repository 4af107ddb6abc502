/** One window of a real editor: its page for clicks and screenshots, and its extension host for the API. */
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { FrameLocator, Locator, Page } from 'playwright-core';
import { ROOT } from '../../../scripts/run.mjs';
import type { Host, InHost } from './host';
import { Terminal, type TerminalOptions } from './terminal';

export class Window {
  private host: Host;

  constructor(
    readonly page: Page,
    private readonly nextHost: () => Promise<Host>,
  ) {
    page.setDefaultTimeout(60_000);
  }

  async attach(host: Promise<Host>): Promise<void> {
    this.host = await host;
    await this.run(async (vscode) => void (await vscode.extensions.getExtension('scopegate.scopegate')?.activate()));
  }

  /** Runs `body` in the extension host. Arguments and result travel as JSON. */
  run<Args extends unknown[], Result>(body: InHost<Args, Result>, ...args: Args): Promise<Awaited<Result>> {
    return this.host.run(body, ...args);
  }

  /** Starts an editor command. It does not wait, since many end only when their interface closes. */
  command(id: string, ...args: unknown[]): Promise<void> {
    return this.run((vscode, _, name, rest) => void vscode.commands.executeCommand(name, ...rest), id, args);
  }

  /** Changes a user setting; `undefined` resets it. */
  configure(name: string, value: unknown): Promise<void> {
    return this.run(
      async (vscode, _, key, to) => vscode.workspace.getConfiguration().update(key, to ?? undefined, true),
      name,
      value,
    );
  }

  terminal(options: TerminalOptions = {}): Promise<Terminal> {
    return Terminal.open(this, options);
  }

  /** What the terminal on show holds, with its rows joined. */
  async terminalText(): Promise<string> {
    const rows = await this.page.locator('.terminal-wrapper.active .xterm-rows > div').allTextContents();
    return rows.join('').replaceAll('\u00a0', ' ');
  }

  toast(text: string | RegExp): Locator {
    return this.page.locator('.notifications-toasts .notification-toast').filter({ hasText: text });
  }

  /** Clicks a button of the notification that holds `text`. */
  async answer(text: string | RegExp, button: string): Promise<void> {
    await this.toast(text).getByRole('button', { name: button, exact: true }).last().click();
  }

  get quickPick(): Locator {
    return this.page.locator('.quick-input-widget');
  }

  /** Clicks the row of the open quick pick that holds `text`. */
  async pick(text: string | RegExp): Promise<void> {
    await this.quickPick.locator('.monaco-list-row').filter({ hasText: text }).first().click();
  }

  get statusBar(): Locator {
    return this.page.locator('.statusbar-item[id^="scopegate.scopegate"]');
  }

  /** The side panel's page, once it is open. */
  get panel(): FrameLocator {
    return this.page
      .frameLocator('iframe.webview[src*="extensionId=scopegate.scopegate"]')
      .frameLocator('#active-frame');
  }

  async reload(): Promise<void> {
    const host = this.nextHost();
    await this.command('workbench.action.reloadWindow').catch(() => {});
    await this.attach(host);
  }

  /** Writes .cache/screenshots/NAME.png. */
  async screenshot(name: string): Promise<void> {
    const folder = join(ROOT, '.cache/screenshots');
    mkdirSync(folder, { recursive: true });
    await this.page.screenshot({ path: join(folder, `${name.replace(/[^\w-]+/g, '-')}.png`) });
  }

  /** Closes what a test left open. */
  async tidy(): Promise<void> {
    await this.run(async (vscode) => {
      for (const terminal of vscode.window.terminals) terminal.dispose();
      const closing = ['workbench.action.closeQuickOpen', 'workbench.action.closeAllEditors', 'notifications.clearAll'];
      for (const id of closing) await vscode.commands.executeCommand(id);
    });
  }
}
