import type { Effect } from './effect';

export interface Analysis {
  effects: Effect[];
  /** The scope's roots with their git worktrees, those that the action or its session would add included. */
  workspace: string[];
}
