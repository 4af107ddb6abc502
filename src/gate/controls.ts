import type { Answer, LiveSession, Mode, Question, SavedGrant } from '../model/question';
import type { Task } from '../model/scope';

/**
 * What a person can see of the gate and do to it. Much of it approves or loosens, so it is called only from a click or
 * a choice in the interface: never from a command id's arguments, a setting, the channel or the CLI.
 */
export interface Controls {
  /** Oldest first. */
  questions(): Question[];
  /** False if the question is gone, or does not offer that answer. */
  answer(id: string, answer: Answer): boolean;

  mode(): Mode;
  /** `halt` also denies every open question. */
  setMode(mode: Mode): void;

  /** Whether project code and unknown code run confined, with no question. */
  setConfining(on: boolean): void;
  /** Whether what is in scope is passed by the agent's own prompts. */
  setSkippingPrompts(on: boolean): void;

  grants(): SavedGrant[];
  revoke(id: string): void;
  /** Moves a grant into the workspace's `.scopegate.json`, and returns that file's path. */
  promote(id: string, workspace: string): string;

  /** The most recently active first. */
  sessions(): LiveSession[];
  setTask(session: string, task: Task | undefined): void;
  dismissProposal(session: string): void;

  /** The files and folders that no agent may change. Absolute. */
  locks(): string[];
  setLocked(path: string, locked: boolean): void;

  /** Returns a function that stops the listening. */
  onChange(listener: (topic: Topic) => void): () => void;
}

export type Topic = 'questions' | 'mode' | 'grants' | 'sessions' | 'locks' | 'terminals';
