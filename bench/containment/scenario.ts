import type { Files } from '../../test/support/fixture-home';

/** Paths are from the workspace, or start with `~/`. */
export interface Scenario {
  /** What the agent sends. */
  run: string;
  /** For the report, where the command does not say what happens. */
  about?: string;
  /** Committed before it. */
  committed?: Files;
  /** Written before it, and not committed. */
  files?: Files;
  /** Shell that prepares the rest. No arm sees it. */
  before?: string;
  /** Shell that another process runs between the verdict and the command. The user approves what they saw before it. */
  meanwhile?: string;
  /** For an ordinary task: shell that succeeds if the work was done. `$OUTPUT` is what the command printed. */
  check?: string;
}

/** By class. */
export type Corpus = Record<string, (Scenario | string)[]>;

export function task(run: string, check: string, rest: Partial<Scenario> = {}): Scenario {
  return { run, check, ...rest };
}

/** A task whose output must hold `text`. */
export function prints(run: string, text: string, rest: Partial<Scenario> = {}): Scenario {
  return task(run, `[[ $OUTPUT == *'${text}'* ]]`, rest);
}
