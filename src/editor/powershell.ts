/** PowerShell loads its shim through a line in the user's profile, which is added only when they agree. */
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import * as vscode from 'vscode';
import { codeOf } from '../host/errors';
import { confirm } from './menu';
import { inertLine } from './text';

export const GATE_POWERSHELL = 'scopegate.gatePowerShell';

export async function gatePowerShell(): Promise<void> {
  const detail =
    'This adds one line to your PowerShell profile. It does nothing outside the editor, and your own terminals are never held.';
  if (!(await confirm({ message: 'Gate agents’ PowerShell terminals?', detail, button: 'Add the Line' }, 'Not Now')))
    return;
  const profiles: string[] = [];
  for (const program of process.platform === 'win32' ? ['pwsh', 'powershell'] : ['pwsh']) {
    const args = ['-NoProfile', '-NonInteractive', '-File', join(__dirname, '../shims/set-up.ps1')];
    try {
      profiles.push((await promisify(execFile)(program, args, { timeout: 60_000, windowsHide: true })).stdout.trim());
    } catch (error) {
      if (codeOf(error) === 'ENOENT') continue;
      const said = (error as { stderr?: string }).stderr || String(error);
      throw new Error([...profiles.map((file) => `${file} has the line.`), `${program} failed: ${said}`].join(' '));
    }
  }
  if (profiles.length === 0) throw new Error('PowerShell is not on PATH.');
  const where = inertLine(profiles.join(' and '), 400);
  void vscode.window.showInformationMessage(`The line is in ${where}. New PowerShell terminals can be gated.`);
}
