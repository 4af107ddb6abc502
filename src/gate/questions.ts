/** The open questions of one window. Identical calls share one, and it outlasts a caller that ran out of time. */
import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Action } from '../model/action';
import type { Answer, Asker, Question } from '../model/question';
import type { Assessment } from './analyst';
import type { Pin } from './pins/pin';

const MAX_UNATTENDED = 30;
const RETRY_WITHIN = 30 * 60_000;

export type Draft = Omit<Question, 'id' | 'askedAt' | 'waiting'>;

/** `seen` is what the user was shown. `moot`: the action would no longer ask. */
export type Ending =
  | { kind: 'answered'; answer: Answer; seen: Assessment }
  | { kind: 'moot' }
  | { kind: 'timeout' | 'withdrawn' | 'deny-all' };

type Call = Pick<Question, 'asker' | 'action'>;

interface Open {
  question: Question;
  seen: Assessment;
  isMoot(): Promise<boolean>;
  waiters: Set<(ending: Ending) => void>;
}

export class Questions {
  private readonly open = new Map<string, Open>();
  /** Answers that came after the agent had moved on. Each is for one retry. */
  private late: (Call & { ending: Ending; at: number })[] = [];

  constructor(private readonly onChange: () => void) {}

  list(): Question[] {
    return [...this.open.values()].map(({ question, waiters }) => ({ ...question, waiting: waiters.size }));
  }

  ask(draft: Draft, seen: Assessment, gone: AbortSignal, isMoot: Open['isMoot']): Promise<Ending> {
    if (gone.aborted) return Promise.resolve({ kind: 'withdrawn' });
    const entry = this.join(draft, seen, isMoot);
    return new Promise((resolve) => {
      const end = (ending: Ending): void => {
        clearTimeout(timer);
        gone.removeEventListener('abort', withdraw);
        entry.waiters.delete(end);
        resolve(ending);
      };
      const withdraw = (): void => {
        // A client gives a server only seconds to start, and the answer is still good for its next start.
        const staysOpen = draft.action.kind === 'load' && draft.action.what !== 'skill';
        end({ kind: staysOpen ? 'timeout' : 'withdrawn' });
        if (entry.waiters.size === 0 && !staysOpen) this.open.delete(entry.question.id);
        this.drop(this.unattended().slice(0, -MAX_UNATTENDED));
      };
      const timer = setTimeout(() => {
        end({ kind: 'timeout' });
        this.drop(this.unattended().slice(0, -MAX_UNATTENDED));
      }, draft.deadline - Date.now());
      gone.addEventListener('abort', withdraw);
      entry.waiters.add(end);
      this.onChange();
    });
  }

  pinsOf(id: string): Pin[] {
    return this.open.get(id)?.seen.pins ?? [];
  }

  answer(id: string, answer: Answer): void {
    const entry = this.open.get(id);
    if (!entry) return;
    const ending: Ending = { kind: 'answered', answer, seen: entry.seen };
    const { asker, action } = entry.question;
    if (entry.waiters.size === 0) this.late.push({ asker, action, ending, at: Date.now() });
    this.settle([entry], ending);
  }

  takeLateAnswer(asker: Asker, action: Action): Ending | undefined {
    const fresh = this.late.filter(({ at }) => Date.now() - at <= RETRY_WITHIN);
    const found = fresh.filter((late) => isSameCall(late, { asker, action }));
    this.late = fresh.filter((late) => !found.includes(late));
    return found.at(-1)?.ending;
  }

  /** After the user has loosened something: ends the questions that it answers too. */
  reconsider(): void {
    for (const entry of this.open.values()) {
      // One that cannot be judged again stays open.
      const moot = entry.isMoot().catch(() => false);
      void moot.then((is) => is && this.settle([entry], { kind: 'moot' }));
    }
  }

  /** Ends every question, and forgets late approvals. */
  endAll(kind: 'withdrawn' | 'deny-all'): void {
    this.late = [];
    this.settle([...this.open.values()], { kind });
  }

  endSession(session: string): void {
    this.late = this.late.filter(({ asker }) => asker.session !== session);
    const ended = [...this.open.values()].filter(({ question }) => question.asker.session === session);
    this.settle(ended, { kind: 'withdrawn' });
  }

  private join(draft: Draft, seen: Assessment, isMoot: Open['isMoot']): Open {
    const twins = [...this.open.values()].filter(({ question }) => isSameCall(question, draft));
    const same = twins.find(
      (entry) => entry.seen.fingerprint === seen.fingerprint && saysTheSame(entry.question, draft),
    );
    if (same) {
      same.question = { ...same.question, deadline: draft.deadline };
      return same;
    }
    for (const stale of twins) if (stale.waiters.size === 0) this.open.delete(stale.question.id);
    const question = { ...draft, id: randomUUID(), askedAt: Date.now(), waiting: 0 };
    const entry: Open = { question, seen, isMoot, waiters: new Set() };
    this.open.set(question.id, entry);
    return entry;
  }

  private unattended(): Open[] {
    return [...this.open.values()].filter(({ waiters }) => waiters.size === 0);
  }

  private settle(entries: Open[], ending: Ending): void {
    for (const { waiters } of entries) for (const end of [...waiters]) end(ending);
    if (entries.length > 0) this.drop(entries);
  }

  private drop(entries: Open[]): void {
    for (const { question } of entries) this.open.delete(question.id);
    this.onChange();
  }
}

function isSameCall(a: Call, b: Call): boolean {
  const essence = ({ asker, action }: Call): unknown => [asker.session, asker.subagent, action];
  return isDeepStrictEqual(essence(a), essence(b));
}

function saysTheSame(a: Draft, b: Draft): boolean {
  const wording = ({ findings }: Draft): string => findings.map(({ message }) => message).join('\n');
  return wording(a) === wording(b);
}
