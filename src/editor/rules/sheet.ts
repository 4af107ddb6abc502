/** Shows a sheet in an editor tab. No command can tick a row or press a button in it, so an agent cannot. */
import * as vscode from 'vscode';
import type { Sheet, SheetNews, SheetReply } from '../../model/sheet';
import { pageFor } from '../panel/view';

export interface Pressed {
  button: string;
  ticked: number[];
}

export class Sheets implements vscode.Disposable {
  private open?: vscode.WebviewPanel;

  constructor(private readonly extension: vscode.Uri) {}

  dispose(): void {
    this.open?.dispose();
  }

  /** Undefined if it is closed, or another sheet takes its place. */
  show(sheet: Sheet, buttons: string[]): Promise<Pressed | undefined> {
    this.open?.dispose();
    const folder = vscode.Uri.joinPath(this.extension, 'dist/panel');
    const options = {
      enableScripts: true,
      retainContextWhenHidden: true,
      enableFindWidget: true,
      localResourceRoots: [folder],
    };
    const panel = vscode.window.createWebviewPanel('scopegate.sheet', sheet.title, vscode.ViewColumn.Active, options);
    const { webview } = panel;
    this.open = panel;
    webview.html = pageFor(webview, folder, 'sheet');
    return new Promise((resolve) => {
      panel.onDidDispose(() => resolve(undefined));
      webview.onDidReceiveMessage((reply: SheetReply) => {
        if (reply.type === 'ready') return void webview.postMessage({ sheet, buttons } satisfies SheetNews);
        if (reply.button !== undefined) resolve({ button: reply.button, ticked: reply.ticked });
        panel.dispose();
      });
    });
  }
}
