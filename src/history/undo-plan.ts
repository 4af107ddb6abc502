/** Works out what undoing an action or a session would do to the disk as it is now. */
import { readdir } from 'node:fs/promises';
import { causeOf } from '../host/errors';
import type { Change, FileState } from '../model/event';
import { childOf, parentOf, upFrom } from '../model/paths';
import type { ActionRecord, UndoStep } from '../model/timeline';
import { Blobs, sameState, stateOf, statsOf } from './blobs';
import { isIntact, newestFirst } from './chain';
import { HistoryError } from './errors';
import type { SessionFiles } from './layout';
import { type Entry, entriesOf, findEntry, idOf } from './records';
import { beyondUndo } from './snapshot';
import { plainStats } from './targets';

/** Git's own files that hold neither its index nor its history. */
const GIT_SETTINGS = /^(?:config$|hooks\/|info\/)/;

export interface PlannedStep extends UndoStep {
  to?: FileState;
}

export interface UndoPlan {
  reverts: string[];
  /** Parents before what is in them. */
  steps: PlannedStep[];
  limits: string[];
  unrestorable: number;
}

/** All that the undone actions did to one path. */
interface Course {
  first: Change;
  last: Change;
  /** Between two of them, someone else changed it. */
  interrupted: boolean;
}

export async function planUndo(files: SessionFiles, id: string | undefined): Promise<UndoPlan> {
  const limits = new Set<string>();
  const reverts: string[] = [];
  const courses = new Map<string, Course>();
  /** By path, why it cannot be restored. */
  const unsaved = new Map<string, string>();
  for (const entry of entriesToUndo(files, id)) {
    if (entry.type === 'prompt') continue;
    refuseIfEdited(entry);
    if (entry.type === 'action' && mayHaveRun(entry.record)) {
      const { judged, snapshot } = entry.record;
      for (const limit of judged.verdict.effects.flatMap((effect) => beyondUndo(effect) ?? [])) limits.add(limit);
      for (const { path, skipped } of snapshot?.targets ?? []) {
        if (skipped) unsaved.set(path, `No copy of ${path} was saved, because ${skipped}.`);
      }
    }
    const changes = entry.type === 'undo' ? entry.event.changes : changesOf(entry.record);
    if (changes.length > 0 && (id || entry.type === 'action')) reverts.push(idOf(entry));
    for (const change of changes) {
      const later = courses.get(change.path);
      if (change.surprise || (change.kind !== 'created' && !change.before)) {
        unsaved.set(change.path, `${change.path} changed with no copy saved beforehand.`);
      } else if (!later) courses.set(change.path, { first: change, last: change, interrupted: false });
      else {
        later.interrupted ||= Boolean(change.unsure) || !sameState(change.after, later.first.before);
        later.first = change;
      }
    }
  }

  const blobs = new Blobs(files.blobs);
  const steps: PlannedStep[] = [];
  for (const [path, course] of [...courses].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const step = await planStep(path, course, blobs).catch((error) => `${path} cannot be read: ${causeOf(error)}.`);
    if (typeof step === 'string') unsaved.set(path, step);
    else if (step) steps.push(step);
  }
  const possible = await withoutFullFolders(steps, limits);
  return { reverts, steps: possible, limits: [...unsaved.values(), ...limits], unrestorable: unsaved.size };
}

/** Newest first. */
function entriesToUndo(files: SessionFiles, id: string | undefined): Iterable<Entry> {
  if (id === undefined) return entriesOf(newestFirst(files.log));
  const entry = findEntry(files.log, id);
  if (!entry || entry.type === 'prompt') throw new HistoryError(`${id} is not an action.`);
  return [entry];
}

function refuseIfEdited(entry: Entry): void {
  const events = entry.type === 'action' ? [entry.record.snapshot, entry.record.result] : [entry.event];
  if (events.some((event) => event && !isIntact(event))) {
    throw new HistoryError(`The record of ${idOf(entry)} was edited, so it cannot be trusted to undo anything.`);
  }
}

/** A snapshot comes just before release, and the disk may have filled up before the decision was written. */
function mayHaveRun({ decision, snapshot }: ActionRecord): boolean {
  return decision ? decision.outcome !== 'refused' : snapshot !== undefined;
}

/** With no result, any of what was saved may have changed. */
function changesOf(record: ActionRecord): Change[] {
  const { snapshot, result } = record;
  const saved = (snapshot?.targets ?? []).filter((target) => !target.skipped);
  if (result) return result.changes.filter(({ path }) => !snapshot?.targets.some((t) => t.skipped && t.path === path));
  if (!mayHaveRun(record)) return [];
  const changes = saved.flatMap(({ path, files }): Change[] =>
    files.length === 0
      ? [{ path, kind: 'created', unsure: true }]
      : files.map((file) => ({ path: file.path, kind: 'modified', before: file.state, unsure: true })),
  );
  return [...new Map(changes.map((change) => [change.path, change])).values()];
}

/** A sentence, if it cannot be done. */
async function planStep(path: string, course: Course, blobs: Blobs): Promise<PlannedStep | string | undefined> {
  const to = course.first.before;
  const stats = await plainStats(path);
  const now = stats && (await stateOf(path, stats));
  if (stats && !now) return `${path} is now a device, a socket or a pipe.`;
  if (sameState(now, to)) return undefined;
  const repository = await gitFolderHolding(path);
  if (repository) return `Undo leaves git's own files in ${repository} alone.`;
  if (to?.type === 'file' && !(await blobs.isIntact(to.hash))) return `The saved copy of ${path} is lost or damaged.`;
  const does = to ? (now ? 'restore' : 'recreate') : 'remove';
  return { path, does, to, folder: (to ?? now)?.type === 'folder', conflict: conflictOf(course, now) };
}

function conflictOf({ last, interrupted }: Course, now: FileState | undefined): string | undefined {
  if (!now) return last.after && !last.unsure ? 'It was deleted since.' : undefined;
  if (now.type === 'folder' && last.kind === 'created') return undefined;
  if (last.unsure) return "The action's end was not seen, so it may hold later work.";
  if (!sameState(now, last.after)) return 'It has changed since.';
  return interrupted ? "Someone else changed it between the agent's changes." : undefined;
}

/** A repository that is gone altogether can be put back whole. One that exists is never touched. */
async function gitFolderHolding(path: string): Promise<string | undefined> {
  const folder = [...upFrom(path)].find((each) => each.endsWith('/.git'));
  if (!folder || GIT_SETTINGS.test(path.slice(folder.length + 1))) return undefined;
  return (await statsOf(folder)) ? folder : undefined;
}

/** A folder that holds anything else stays. */
async function withoutFullFolders(steps: PlannedStep[], limits: Set<string>): Promise<PlannedStep[]> {
  const planned = new Map(steps.map((step) => [step.path, step]));
  for (const step of steps.toReversed()) {
    if (step.to?.type === 'folder' || !(await plainStats(step.path))?.isDirectory()) continue;
    const names = await readdir(step.path);
    if (names.every((name) => planned.get(childOf(step.path, name))?.does === 'remove')) continue;
    planned.delete(step.path);
    if (planned.get(parentOf(step.path))?.does !== 'remove') limits.add(`${step.path} stays: it holds other files.`);
  }
  return [...planned.values()];
}
