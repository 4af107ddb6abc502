/** Watches the rules files, says when one is broken, and asks before a loosening counts. */
import { existsSync, writeFileSync } from 'node:fs';
import * as vscode from 'vscode';
import { acceptRules, type LoadedRules, type Loosening, loadRules } from '../../host/rules/load';
import { parseRules } from '../../host/rules/parse';
import { positionOf, readSettingsText } from '../../host/rules/text';
import { scopeFor } from '../../host/scope';
import { count } from '../../model/narration';
import { nameOf, parentOf } from '../../model/paths';
import type { Log } from '../log';
import { confirm, showMenu } from '../menu';
import { inert, inertLine } from '../text';
import { workspaceRoots } from '../workspace';

const SETTLE_MS = 300;
const CHANGES_IN_A_DIALOG = 15;

const STARTER = `{
  // Paths are globs from this folder or from ~. Deny beats ask, and ask beats allow.
  "version": 1,
  "allow": {},
  "ask": {},
  "deny": {}
}
`;

export class RulesFiles implements vscode.Disposable {
  private readonly diagnostics = vscode.languages.createDiagnosticCollection('scopegate');
  private readonly folderListener = vscode.workspace.onDidChangeWorkspaceFolders(() => this.watch());
  /** What was last said of each file, so that it is said once. */
  private readonly said = new Map<string, string>();
  private watchers: vscode.Disposable[] = [];
  private timer?: NodeJS.Timeout;

  constructor(private readonly log: Log) {
    this.watch();
  }

  dispose(): void {
    clearTimeout(this.timer);
    vscode.Disposable.from(this.diagnostics, this.folderListener, ...this.watchers).dispose();
  }

  open(): Promise<void> {
    const layers = load()
      .map(({ layer }) => layer)
      .filter(({ source }) => source !== 'admin');
    const choices = layers.reverse().map(({ file, root }) => ({
      label: root ? `Shared rules of ${inert(nameOf(root))}` : 'Your own rules, for every workspace',
      description: inert(nameOf(file)),
      run: () => {
        if (!existsSync(file)) writeFileSync(file, STARTER, { flag: 'wx' });
        return showFile(file);
      },
    }));
    return showMenu({ title: 'Rules', choices });
  }

  async review(): Promise<void> {
    const waiting = load().filter(({ pending }) => pending.length > 0);
    if (waiting.length === 0) void vscode.window.showInformationMessage('No change to the rules is waiting.');
    for (const { layer, pending, written = [] } of waiting) {
      // Every change is shown, a dialog at a time.
      for (let from = 0; from < pending.length; from += CHANGES_IN_A_DIALOG) {
        const changes = pending.slice(from, from + CHANGES_IN_A_DIALOG);
        const later = pending.length - from - changes.length;
        const message = `Accept ${count(pending.length, 'change')} to ${nameFor(layer.file)}?`;
        const button = later > 0 ? `Show ${later} More` : 'Accept';
        if (!(await confirm({ message, detail: changes.map(describe).join('\n'), button }, 'Not Now'))) return;
      }
      acceptRules(scopeFor([], process.env).stateFolder, layer.file, written);
      this.log.channel.info(`You accepted ${layer.file}.`);
      void vscode.window.showInformationMessage('The new rules are in force.');
    }
    this.checkSoon();
  }

  private watch(): void {
    vscode.Disposable.from(...this.watchers).dispose();
    const files = load({ remember: true }).map(({ layer }) => layer.file);
    this.watchers = files.map((file) => {
      const watcher = vscode.workspace.createFileSystemWatcher(
        new vscode.RelativePattern(parentOf(file), nameOf(file)),
      );
      for (const on of [watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete]) on(() => this.checkSoon());
      return watcher;
    });
    this.checkSoon();
  }

  private checkSoon(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      for (const loaded of load()) this.report(loaded).catch(this.log.tell);
    }, SETTLE_MS);
  }

  private async report({ layer: { file, broken }, problem, pending }: LoadedRules): Promise<void> {
    const marks = problem ? diagnose(file) : [];
    this.diagnostics.set(vscode.Uri.file(file), marks);
    const state = JSON.stringify([problem, pending]);
    if (this.said.get(file) === state) return;
    this.said.set(file, state);
    if (problem) {
      const meanwhile = broken ? 'Everything asks until it is mended.' : 'Its last good version stays in force.';
      const message = `${nameFor(file)} cannot be used: ${inertLine(problem, 400)} ${meanwhile}`;
      this.log.channel.warn(message);
      if (await vscode.window.showWarningMessage(message, 'Open')) await showFile(file, marks[0]?.range);
    } else if (pending.length > 0) {
      const message = `${nameFor(file)} gives agents more room, in ${count(pending.length, 'rule')}. That counts once you accept it.`;
      if (await vscode.window.showInformationMessage(message, 'Review')) await this.review();
    }
  }
}

function load(options: { remember?: boolean } = {}): LoadedRules[] {
  const { roots, stateFolder } = scopeFor(workspaceRoots(), process.env);
  return loadRules(roots, { stateFolder, ...options });
}

const nameFor = (file: string): string => inert(vscode.workspace.asRelativePath(file));

function showFile(file: string, selection?: vscode.Range): Thenable<unknown> {
  return vscode.window.showTextDocument(vscode.Uri.file(file), { selection });
}

function describe({ change, rule }: Loosening): string {
  return inert(`${change === 'added' ? 'Adds' : 'Drops'} ${rule.stance} ${rule.subject}: ${rule.match}`);
}

function diagnose(file: string): vscode.Diagnostic[] {
  let text: string;
  try {
    text = readSettingsText(file) ?? '';
  } catch {
    return [];
  }
  const at = (offset: number): vscode.Position => {
    const { line, column } = positionOf(text, offset);
    return new vscode.Position(line - 1, column - 1);
  };
  return parseRules(text).problems.map(({ offset, length, message }) =>
    Object.assign(new vscode.Diagnostic(new vscode.Range(at(offset), at(offset + length)), message), {
      source: 'Scopegate',
    }),
  );
}
