/** The entry point of the gate's thread. */
import { basename, dirname } from 'node:path';
import { workerData } from 'node:worker_threads';
import type { Topic } from '../../gate/controls';
import { HistoryError } from '../../history/errors';
import { codeOf } from '../../host/errors';
import { realPath } from '../../host/scope';
import { type Handlers, type Request, replyTo } from '../../model/calls';
import { pack } from '../../model/packed';
import { childOf } from '../../model/paths';
import type { Question } from '../../model/question';
import { openWindow } from '../../server/window';
import { editsOf } from '../questions/wording';
import type { GateCalls, GateNews, ThreadData } from './messages';
import { Viewer } from './viewer';

const { port, packageRoot, env, shims, state }: ThreadData = workerData;
const tell = (news: GateNews): void => port.postMessage(news);

function onError(error: unknown): void {
  const { message, stack } = error instanceof Error ? error : new Error(String(error));
  tell({ type: 'fault', message, stack, code: codeOf(error), inHistory: error instanceof HistoryError });
}

const settings = { isTrusted: () => state.isTrusted, answerSeconds: () => state.answerSeconds };
const gate = openWindow({ packageRoot, env, roots: state.roots, onError, ...settings }, shims);
const { controls, watcher } = gate;
const viewer = new Viewer(controls, onError);
if (state.terminals) gate.update(state);

const changed = new Set<Topic>(['questions', 'mode', 'sessions', 'locks']);
function tellChanges(): void {
  if (changed.size === 0) return;
  const topics = [...changed];
  changed.clear();
  tell({ type: 'change', topics, view: viewer.look() });
}

const find = (id: string): Question | undefined => controls.questions().find((question) => question.id === id);

/** The file itself may be a link, which is not followed. */
const pathOf = (file: string): string => childOf(realPath(dirname(file)), basename(file));

const handlers: Handlers<GateCalls> = {
  ready: () => gate.ready,
  look: () => viewer.look(),
  update(change): void {
    Object.assign(state, change);
    gate.update(change);
  },
  close: () => gate.close(),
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

/** The panel shows only which files an edit touches. */
function withoutEditedText(question: Question): Question {
  const { action } = question;
  if (action.kind !== 'file') return question;
  const files = action.files.map(({ content, replacements, ...file }) => file);
  return { ...question, action: { ...action, files } };
}

controls.onChange((topic) => {
  changed.add(topic);
  setImmediate(tellChanges);
});
watcher.events.on('active', (isActive) => tell({ type: 'watching', isActive }));
watcher.events.on('seen', (changes, agents) => tell({ type: 'seen', changes, agents }));
port.on('message', async (request: Request) => {
  const reply = await replyTo(handlers, request);
  // So that the caller's view already shows what it did.
  tellChanges();
  tell(reply);
});
// One stray fault must not end every held call.
process.on('uncaughtException', onError);
// The editor asks for this failure.
gate.ready.catch(() => {});
