/** Opens a window's gate, answers the editor's calls, and tells it of changes. */
import { basename, dirname } from 'node:path';
import type { Topic } from '../../gate/controls';
import { HistoryError } from '../../history/errors';
import { codeOf } from '../../host/errors';
import { realPath } from '../../host/scope';
import { type Handlers, type Request, replyTo } from '../../model/calls';
import { pack } from '../../model/packed';
import { childOf } from '../../model/paths';
import type { Question } from '../../model/question';
import type { GateWindow } from '../../server/face';
import { openWindow } from '../../server/window';
import { editsOf } from '../questions/wording';
import type { GateCalls, GateNews, ProcessStart, WindowState } from './messages';
import { Viewer } from './viewer';

export interface Served {
  answer(request: Request): Promise<void>;
  close(): Promise<void>;
}

export function serveGate({ packageRoot, env, shims, state }: ProcessStart, tell: (news: GateNews) => void): Served {
  const onError = (error: unknown): void => {
    const { message, stack } = error instanceof Error ? error : new Error(String(error));
    tell({ type: 'fault', message, stack, code: codeOf(error), inHistory: error instanceof HistoryError });
  };
  const editor = { host: process.ppid, isTrusted: () => state.isTrusted, answerSeconds: () => state.answerSeconds };
  const gate = openWindow({ packageRoot, env, roots: state.roots, onError, ...editor }, shims);
  // The editor asks for this failure.
  gate.ready.catch(() => {});
  // One stray fault must not end every held call.
  process.on('uncaughtException', onError);
  if (state.terminals) gate.update(state);

  const viewer = new Viewer(gate.controls, onError);
  const changed = new Set<Topic>(['questions', 'mode', 'sessions', 'locks']);
  const tellChanges = (): void => {
    if (changed.size > 0) tell({ type: 'change', topics: [...changed], view: viewer.look() });
    changed.clear();
  };
  gate.controls.onChange((topic) => {
    changed.add(topic);
    setImmediate(tellChanges);
  });
  gate.watcher.events.on('active', (isActive) => tell({ type: 'watching', isActive }));
  gate.watcher.events.on('seen', (changes, agents) => tell({ type: 'seen', changes, agents }));

  const handlers = handlersFor(gate, viewer, state);
  return {
    async answer(request): Promise<void> {
      const reply = await replyTo(handlers, request);
      // So that the caller's view already shows what it did.
      tellChanges();
      tell(reply);
    },
    close: () => gate.close(),
  };
}

function handlersFor(gate: GateWindow, viewer: Viewer, state: WindowState): Handlers<GateCalls> {
  const { controls, watcher } = gate;
  const find = (id: string): Question | undefined => controls.questions().find((question) => question.id === id);
  return {
    ready: () => gate.ready,
    look: () => viewer.look(),
    update(change): void {
      Object.assign(state, change);
      gate.update(change);
    },
    markTerminal: (...args) => gate.markTerminal(...args),
    answer: (...args) => controls.answer(...args),
    setMode: (mode) => controls.setMode(mode),
    setConfining: (on) => controls.setConfining(on),
    setSkippingPrompts: (on) => controls.setSkippingPrompts(on),
    grants: () => controls.grants(),
    revoke: (id) => controls.revoke(id),
    promote: (...args) => controls.promote(...args),
    setTask: (...args) => controls.setTask(...args),
    dismissProposal: (session) => controls.dismissProposal(session),
    setLocked: (...args) => controls.setLocked(...args),
    notice(files): void {
      for (const file of files) watcher.notice(pathOf(file));
    },
    keep: (files) => watcher.keep(files.map(pathOf)),
    revert: (paths) => watcher.revert(paths),
    question(id) {
      const question = find(id);
      return question && pack(withoutEditedText(question));
    },
    edits(id) {
      const question = find(id);
      return question && { cwd: question.action.cwd, edits: editsOf(question) };
    },
  };
}

/** The file itself may be a link, which is not followed. */
function pathOf(file: string): string {
  return childOf(realPath(dirname(file)), basename(file));
}

/** The panel shows only which files an edit touches. */
function withoutEditedText(question: Question): Question {
  const { action } = question;
  if (action.kind !== 'file') return question;
  const files = action.files.map(({ content, replacements, ...file }) => file);
  return { ...question, action: { ...action, files } };
}
