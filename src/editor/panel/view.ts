/** The webview that holds the panel's page. */
import * as vscode from 'vscode';
import { type Handlers, type Request, replyTo } from '../../model/calls';
import type { PanelAnswers, PanelNews } from '../../model/panel';
import { bundledPage } from './page';

export const PANEL_VIEW = 'scopegate.panel';

export function pageFor(webview: vscode.Webview, folder: vscode.Uri, name: 'panel' | 'sheet'): string {
  return bundledPage(name, {
    path: folder.fsPath,
    address: `${webview.asWebviewUri(folder)}`,
    origin: webview.cspSource,
  });
}

export class PanelView implements vscode.WebviewViewProvider {
  private view: vscode.WebviewView | undefined;
  private listening = false;
  /** What to show once the page listens. */
  private queued: PanelNews | undefined;
  private badge: vscode.ViewBadge | undefined;

  constructor(
    private readonly bundle: vscode.Uri,
    private readonly handlers: Handlers<PanelAnswers>,
    private readonly events: { onLoading(): void; onShown(): void },
  ) {}

  resolveWebviewView(view: vscode.WebviewView): void {
    const { webview } = view;
    this.view = view;
    this.events.onLoading();
    view.badge = this.badge;
    webview.options = { enableScripts: true, localResourceRoots: [this.bundle] };
    webview.html = pageFor(webview, this.bundle, 'panel');
    webview.onDidReceiveMessage(async (request: Request) => {
      await webview.postMessage(await replyTo(this.handlers, request));
      // The page asks for the state first, once it listens.
      if (request.name !== 'state') return;
      this.listening = true;
      if (this.queued) this.tell(this.queued);
      this.queued = undefined;
      this.events.onShown();
    });
    view.onDidChangeVisibility(() => {
      if (!view.visible) return;
      this.tell({ type: 'history' });
      this.events.onShown();
    });
    view.onDidDispose(() => {
      this.view = undefined;
      this.listening = false;
    });
  }

  /** A hidden page is brought up to date when it is shown. */
  tell(news: PanelNews): void {
    if (this.listening && (this.view?.visible || news.type !== 'history')) void this.view?.webview.postMessage(news);
  }

  async show(news?: PanelNews): Promise<void> {
    await vscode.commands.executeCommand(`${PANEL_VIEW}.focus`);
    if (!this.listening) this.queued = news;
    else if (news) this.tell(news);
  }

  setBadge(badge: vscode.ViewBadge): void {
    this.badge = badge;
    if (this.view) this.view.badge = badge;
  }
}
