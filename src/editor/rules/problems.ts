/** The lint, live in the Problems panel, with its quick fixes. */
import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import type { LintFinding, LintReport, Range } from '../../audit/lint/report';
import { portablePath } from '../../host/scope';
import { visible } from '../../model/visible';
import type { Log } from '../log';
import type { Auditor } from './auditor';

const TYPING_MS = 350;
const SCHEMES = ['file', 'vscode-userdata'];

const AGENTS_LIST =
  /\/\.(claude\/settings(\.local)?\.json|codex\/(config\.toml|rules\/[^/]+\.rules)|gemini\/(settings\.json|policies\/[^/]+\.toml)|cursor\/(cli|cli-config|permissions)\.json)$/;
const EDITOR_SETTINGS = /(\/settings\.json|\.code-workspace)$/;

const SEVERITIES = {
  error: vscode.DiagnosticSeverity.Error,
  warning: vscode.DiagnosticSeverity.Warning,
  hint: vscode.DiagnosticSeverity.Information,
};

export class Problems implements vscode.Disposable, vscode.CodeActionProvider {
  private readonly diagnostics = vscode.languages.createDiagnosticCollection('scopegate');
  /** Fixes are edits of one version of a text, so they are dropped when it changes. */
  private readonly current = new Map<string, LintFinding[]>();
  private readonly running = new Map<string, AbortController>();
  private readonly listeners: vscode.Disposable[];

  constructor(
    private readonly auditor: Auditor,
    private readonly isRulesFile: (uri: vscode.Uri) => boolean,
    private readonly log: Log,
  ) {
    const { workspace, languages, CodeActionKind } = vscode;
    const files = SCHEMES.map((scheme) => ({ scheme, pattern: '**/*.{json,toml,rules,code-workspace}' }));
    this.listeners = [
      workspace.onDidOpenTextDocument((document) => this.follow(document)),
      workspace.onDidChangeTextDocument(
        ({ document, contentChanges }) => contentChanges.length > 0 && this.follow(document),
      ),
      workspace.onDidCloseTextDocument(({ uri }) => this.diagnostics.has(uri) && this.check(uri)),
      languages.registerCodeActionsProvider(files, this, { providedCodeActionKinds: [CodeActionKind.QuickFix] }),
    ];
    for (const document of workspace.textDocuments) this.follow(document);
  }

  dispose(): void {
    for (const run of this.running.values()) run.abort();
    vscode.Disposable.from(this.diagnostics, ...this.listeners).dispose();
  }

  /** Lints the text in the editor, or if the file is not open, the one on the disk. */
  check(uri: vscode.Uri): void {
    const key = String(uri);
    const run = new AbortController();
    this.running.get(key)?.abort();
    this.running.set(key, run);
    this.current.delete(key);
    const timer = setTimeout(() => {
      this.lint(uri, run.signal).catch(
        (error) => run.signal.aborted || this.log.channel.warn(`${uri.fsPath}: ${error.message}`),
      );
    }, TYPING_MS);
    run.signal.addEventListener('abort', () => clearTimeout(timer));
  }

  /** The project's lists and those in the home, open or not. */
  async audit(root: string): Promise<LintReport> {
    const report = await this.auditor.report<LintReport>(['lint', '--user', '--workspace', root]);
    for (const { file } of report.files) this.publish(vscode.Uri.file(file), report, file);
    return report;
  }

  provideCodeActions({ uri }: vscode.TextDocument, at: vscode.Range): vscode.CodeAction[] {
    const here = (this.current.get(String(uri)) ?? []).filter((finding) => rangeOf(finding).intersection(at));
    return here.flatMap((finding) =>
      finding.fixes.map((fix) => {
        const edit = new vscode.WorkspaceEdit();
        edit.replace(uri, rangeOf(fix), fix.text);
        const action = new vscode.CodeAction(visible(fix.title), vscode.CodeActionKind.QuickFix);
        return Object.assign(action, { edit, diagnostics: [diagnosticOf(finding)] });
      }),
    );
  }

  private follow(document: vscode.TextDocument): void {
    const { uri } = document;
    if (!SCHEMES.includes(uri.scheme)) return;
    const approves = EDITOR_SETTINGS.test(uri.path) && document.getText().includes('autoApprove');
    if (this.isRulesFile(uri) || AGENTS_LIST.test(uri.path) || approves || this.diagnostics.has(uri)) this.check(uri);
  }

  private async lint(uri: vscode.Uri, signal: AbortSignal): Promise<void> {
    const input = vscode.workspace.textDocuments.find((document) => String(document.uri) === String(uri))?.getText();
    if (input === undefined && !existsSync(uri.fsPath)) return this.diagnostics.delete(uri);
    const folder = vscode.workspace.getWorkspaceFolder(uri) ? undefined : vscode.workspace.workspaceFolders?.[0];
    const args = [
      'lint',
      uri.fsPath,
      ...(input === undefined ? [] : ['--stdin']),
      ...(folder ? ['--workspace', folder.uri.fsPath] : []),
    ];
    const report = await this.auditor.report<LintReport>(args, { input, signal });
    if (!signal.aborted) this.publish(uri, report, portablePath(uri.fsPath));
  }

  private publish(uri: vscode.Uri, { findings, hints }: LintReport, file: string): void {
    const own = [...findings, ...hints].filter((finding) => finding.file === file);
    this.current.set(String(uri), own);
    this.diagnostics.set(uri, own.map(diagnosticOf));
  }
}

function rangeOf({ line, column, endLine, endColumn }: Range): vscode.Range {
  return new vscode.Range(line - 1, column - 1, endLine - 1, endColumn - 1);
}

function diagnosticOf(finding: LintFinding): vscode.Diagnostic {
  const diagnostic = new vscode.Diagnostic(rangeOf(finding), visible(finding.message), SEVERITIES[finding.severity]);
  return Object.assign(diagnostic, { source: 'Scopegate', code: finding.code });
}
