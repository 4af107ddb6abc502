import type { Effect, RunEffect } from '../model/effect';
import type { RuleFacts } from '../model/rules';
import type { Layers } from './layers';
import type { Places } from './places';

/** What every rule may look at. */
export interface Context {
  places: Places;
  facts: RuleFacts;
  layers: Layers;
  /** All the effects of the action, in order. */
  effects: Effect[];
}

export type With<Kind extends Effect['kind']> = Extract<Effect, { kind: Kind }>;
export type PathEffect = With<'read' | 'write' | 'delete'>;

/** The commands that were started on the way to an effect, the nearest first. */
export function commandsBehind(effect: Effect, { effects }: Context): RunEffect[] {
  const commands: RunEffect[] = [];
  for (let index = effects.indexOf(effect) - 1; index >= 0; index--) {
    const earlier = effects[index];
    if (!earlier || earlier.origin.span?.[0] !== effect.origin.span?.[0]) break;
    if (earlier.kind === 'run') commands.push(earlier);
  }
  return commands;
}
