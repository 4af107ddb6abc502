/** Remembers what the user has just denied, to notice an agent that tries another route to the same effect. */
import { isDeepStrictEqual } from 'node:util';
import type { Action } from '../model/action';
import type { Effect } from '../model/effect';
import { loadedText } from '../model/narration';
import { isWithin } from '../model/paths';
import type { Question } from '../model/question';
import type { Finding, Verdict } from '../model/verdict';
import { finding } from '../rules/findings';

const REMEMBERED_FOR = 15 * 60_000;
const MOST_REMEMBERED = 200;
const SHOWN_LENGTH = 200;

interface Denial {
  session: string;
  at: number;
  action: Action;
  aims: Aim[];
}

/** What an effect comes to, whichever program brings it about. */
interface Aim {
  kind: string;
  target: string;
  /** A path stands for all that is below it. */
  isPath?: boolean;
}

export class Denials {
  private recent: Denial[] = [];

  add({ asker, action, findings }: Question): void {
    const denial = { session: asker.session, at: Date.now(), action, aims: findings.flatMap(aimsOf) };
    this.recent = [...this.fresh(), denial].slice(-MOST_REMEMBERED);
  }

  /** The user has changed their mind. */
  forget({ asker, findings }: Question): void {
    const allowed = this.matching(asker.session, findings.flatMap(aimsOf));
    this.recent = this.recent.filter((denial) => !allowed.includes(denial));
  }

  /** What a question should say of an earlier denial. */
  describe(session: string, action: Action, findings: Finding[]): string | undefined {
    const denial = this.matching(session, findings.flatMap(aimsOf)).at(-1);
    if (!denial) return undefined;
    const minutes = Math.round((Date.now() - denial.at) / 60_000);
    const when = minutes < 2 ? 'a moment ago' : `${minutes} minutes ago`;
    if (isDeepStrictEqual(denial.action, action)) return `You denied this same action ${when}.`;
    return `This is another route to what you denied ${when}: ${summarise(denial.action)}`;
  }

  /** Overwriting a file passes by default, but not straight after its loss was denied. */
  findings(session: string, { effects }: Verdict): Finding[] {
    if (this.recent.length === 0) return [];
    return effects.flatMap((effect) => {
      const destroys =
        effect.kind === 'delete' || (effect.kind === 'write' && effect.how === 'replace' && !effect.isNew);
      if (!destroys || this.matching(session, [{ kind: 'change', target: effect.path, isPath: true }]).length === 0)
        return [];
      const message = `${effect.kind === 'delete' ? 'Deletes' : 'Overwrites'} ${effect.path}, a change to which was just denied.`;
      return [finding('another-route', message, { effect, target: effect.path })];
    });
  }

  private matching(session: string, aims: Aim[]): Denial[] {
    return this.fresh().filter(
      (denial) => denial.session === session && denial.aims.some((a) => aims.some((b) => overlap(a, b))),
    );
  }

  private fresh(): Denial[] {
    return this.recent.filter(({ at }) => Date.now() - at < REMEMBERED_FOR);
  }
}

function aimsOf({ effect, target, rule, difference }: Finding): Aim[] {
  // A hook that was refused holds up whatever comes next, which is no route to it.
  if (difference !== undefined) return [];
  const paths = effect && changedPaths(effect, target);
  if (paths) return paths.map((path) => ({ kind: 'change', target: path, isPath: true }));
  if (effect?.kind === 'read') return [{ kind: 'read', target: target ?? effect.path, isPath: true }];
  if (effect?.kind === 'reveal') return [{ kind: 'reveal', target: '' }];
  const named = target ?? (effect && 'what' in effect && effect.kind !== 'unknown' ? effect.what : undefined);
  return named === undefined ? [] : [{ kind: effect?.kind ?? rule, target: named }];
}

function changedPaths(effect: Effect, target: string | undefined): string[] | undefined {
  if ('unsaved' in effect && effect.unsaved.length > 0) return effect.unsaved.map(({ path }) => path);
  return effect.kind === 'write' || effect.kind === 'delete' ? [target ?? effect.path] : undefined;
}

function overlap(a: Aim, b: Aim): boolean {
  if (a.kind !== b.kind) return false;
  return a.isPath ? isWithin(a.target, b.target) || isWithin(b.target, a.target) : a.target === b.target;
}

function summarise(action: Action): string {
  const text = textOf(action);
  return text.length > SHOWN_LENGTH ? `${text.slice(0, SHOWN_LENGTH)}… (${text.length} characters)` : text;
}

function textOf(action: Action): string {
  switch (action.kind) {
    case 'command':
      return action.command.trim();
    case 'file':
      return action.files.map(({ op, path }) => `${op} ${path}`).join(', ');
    case 'fetch':
      return `fetch ${action.urls.join(', ')}`;
    case 'tool':
      return action.tool;
    case 'load':
      return `load ${loadedText(action)}`;
  }
}
