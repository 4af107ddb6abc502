/** What a person or an agent is told after a confined program has ended. */
import type { Blocked } from '../model/event';
import { blockedText } from '../model/narration';
import type { Scope } from '../model/scope';
import { Places } from '../rules/places';
import type { Ending } from './sandbox';

const SHOWN = 6;

/** Programs try these unasked, and do as well without. */
export function isWorthTelling({ kind, target }: Blocked, { code }: Ending): boolean {
  if (kind === 'lookup') return code !== 0;
  return kind !== 'write' || !/\/__pycache__(\/|$)/.test(target);
}

/** Empty if there is nothing to say. An agent did not ask for the sandbox, so it is told of it when a command fails. */
export function explainBlocked(blocked: Blocked[], ending: Ending, scope: Scope, forAgent: boolean): string {
  const show = (path: string): string => new Places(scope, scope.roots).show(path);
  const lines = blocked.slice(0, SHOWN).map((event) => {
    const text = blockedText(event.kind === 'write' ? { ...event, target: show(event.target) } : event);
    return [text, event.reason].filter(Boolean).join(' ');
  });
  if (blocked.length > SHOWN) lines.push(`And ${blocked.length - SHOWN} more.`);
  if (blocked.length > 0 && forAgent) lines.push('Do not try another route. If it is needed, tell the user.');
  if (ending.cutShort) lines.push('What it left running was ended with it. Run a server as a command of its own.');
  if (lines.length === 0 && forAgent && ending.code)
    lines.push('It could not see secret files, credentials in variables, or other projects.');
  return lines.length > 0 ? ['Scopegate: this ran confined.', ...lines].join('\n') : '';
}
