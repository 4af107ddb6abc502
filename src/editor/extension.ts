/** Wires the parts together. It returns no API, so another extension gets no handle on the gate. */
import type * as vscode from 'vscode';
import { HistoryError } from '../history/errors';
import { stateFolder } from '../host/scope';
import type { Question } from '../model/question';
import type { GateWindow } from '../server/face';
import { Agents } from './agents/index';
import { offerCommandInTerminals } from './command-line';
import { registerCommands } from './commands';
import { standIn } from './failure';
import { welcomeOnce } from './first-run';
import { openGate, reportWindow } from './gate-window';
import { showLocks } from './locks';
import { Log } from './log';
import { Panel } from './panel/panel';
import { registerEditDiff } from './questions/edit-diff';
import { logQuestions } from './questions/logging';
import { raiseSystemNotices } from './questions/system-notice';
import { Toasts } from './questions/toasts';
import { Rules } from './rules/index';
import { offerSeenChanges } from './seen-changes';
import { followSettings } from './settings';
import { showStatus } from './status-bar';
import { injectShims, Terminals } from './terminals';

let running: GateWindow | undefined;

/** It never waits, so the shims are in place before another extension can start a shell. */
export function activate(context: vscode.ExtensionContext): void {
  const log = new Log();
  context.subscriptions.push(log);
  const fail = (error: unknown): void => {
    for (const part of context.subscriptions.splice(1)) part.dispose();
    context.subscriptions.push(standIn(context, log, error));
    running?.close().catch(log.fault);
  };
  try {
    running = openGate(context, log);
    running.ready.then(() => welcomeOnce(context.globalState).catch(log.fault), fail);
    wire(context, running, log);
  } catch (error) {
    fail(error);
  }
}

export async function deactivate(): Promise<void> {
  await running?.close();
}

function wire(context: vscode.ExtensionContext, gate: GateWindow, log: Log): void {
  const { controls } = gate;
  injectShims(context.environmentVariableCollection, gate.environment);
  offerCommandInTerminals(context.environmentVariableCollection);
  const terminals = new Terminals(gate);
  const rules = new Rules(context, controls, log);
  const agents = new Agents(context, controls, log, () => panel.revealCoverage());
  const panel: Panel = new Panel(context, {
    controls,
    stateFolder: stateFolder(process.env),
    onError: log.fault,
    coverage: () => [...agents.coverage.rows, ...terminals.coverage()],
  });
  const showDetails = ({ id }: Question): Promise<void> => panel.reveal(id);
  context.subscriptions.push(
    terminals,
    rules,
    agents,
    agents.coverage.onChange(() => panel.refresh()),
    reportWindow(gate),
    log.onFault((error) => error instanceof HistoryError && panel.reportFault(error.message)),
    registerCommands({ controls, showDetails, terminals, rules, agents }, log),
    registerEditDiff(),
    showStatus(controls),
    showLocks(controls),
    offerSeenChanges(gate.watcher, log),
    followSettings(controls, log),
    new Toasts({ controls, showDetails }, log),
    raiseSystemNotices(controls, log),
    logQuestions(controls, log),
  );
}
