/** The gate as agents meet it. Nothing here approves or loosens: that is the business of `desk.ts`. */

import type { Result } from '../history/session-log';
import { causeOf } from '../host/errors';
import { type Environment, homeFolder, stateFolder } from '../host/scope';
import { verdictOf } from '../model/verdict';
import { Aftermath } from './aftermath';
import type { Assessment } from './analyst';
import type { ActionName } from './clerk';
import { withConfinement } from './confinement';
import { Denials } from './denials';
import { Grants } from './grants';
import { Handovers } from './handovers';
import type { JobRunner } from './jobs';
import { type Attempt, differences, type Outcome, Passage } from './passage';
import { PinStore } from './pins/pin';
import type { Questions } from './questions';
import { failedVerdict, reasonFor } from './reasons';
import { Recording } from './recording';
import type { PlannedRun, RunOrder } from './run-plan';
import { type Caller, repositoryFor, type Session, Sessions } from './sessions';
import { Settings } from './settings';
import type { Watcher } from './watcher/watcher';

const MAX_NAMED = 200;
/** In milliseconds. An agent whose hook is late runs the tool, so a caller is answered even if the gate's threads are stuck. */
const WORKING_TIME = 22_000;
const GRACE = 3000;

export interface GateOptions {
  /** The gate's own environment, which names the home and the state folder. */
  env: Environment;
  run: JobRunner;
  onError(error: unknown): void;
  /** False if this process will be gone before the action ends. */
  staysOpen?: boolean;
  /** With no window, what would ask is refused. */
  window?: {
    /** The process id of the extension host. */
    host: number;
    questions: Questions;
    roots(): string[];
    isTrusted(): boolean;
    onSessionsChange(): void;
    watcher: Pick<Watcher, 'released' | 'finished'>;
  };
}

export class Gate {
  readonly home: string;
  readonly stateFolder: string;
  readonly settings: Settings;
  readonly sessions: Sessions;
  readonly grants: Grants;
  readonly pins: PinStore;
  readonly denials = new Denials();
  readonly handovers = new Handovers();
  readonly aftermath = new Aftermath();

  constructor(private readonly options: GateOptions) {
    this.home = homeFolder(options.env);
    this.stateFolder = stateFolder(options.env);
    this.settings = new Settings(this.stateFolder);
    this.sessions = new Sessions(options.env, options.onError, options.window?.host);
    this.grants = new Grants(this.settings, this.sessions);
    this.pins = new PinStore(this.stateFolder);
  }

  enter(caller: Caller): Session {
    return this.sessions.open(caller, this.options.window?.roots() ?? []);
  }

  async hold(session: Session, variables: Environment, attempt: Attempt): Promise<Outcome> {
    const giveUp = new AbortController();
    // Given no reason, Node makes an exception, which takes as long as a record.
    const abort = (): void => giveUp.abort('gone');
    if (attempt.gone.aborted) abort();
    attempt.gone.addEventListener('abort', abort);
    let timer: NodeJS.Timeout | undefined;
    const overdue = new Promise<Outcome>((resolve) => {
      const reason = reasonFor('error', [], 'The check took too long.');
      const limit = Math.max(attempt.deadline - Date.now(), WORKING_TIME) + GRACE;
      timer = setTimeout(() => resolve({ released: false, reason }), limit);
    });
    try {
      return await Promise.race([this.pass(session, variables, { ...attempt, gone: giveUp.signal }), overdue]);
    } finally {
      clearTimeout(timer);
      attempt.gone.removeEventListener('abort', abort);
      abort();
    }
  }

  /**
   * For an action that a hook released and that has only now reached its shell, perhaps in another folder. Says why the
   * release no longer covers it, or nothing if it does.
   */
  async lapsed(session: Session, variables: Environment, attempt: Attempt, seen: Assessment): Promise<string[]> {
    if (this.settings.mode().kind === 'halt') return ['Everything is being denied.'];
    // The hook did not have the terminal's variables, so they are not compared.
    const since = { ...seen, facts: seen.facts.filter(({ name }) => name !== 'variable') };
    const now = await this.assess(session, variables, attempt, since);
    if (changedPaths(now).some((path) => !changedPaths(seen).includes(path)))
      return [`It now runs in ${attempt.action.cwd}.`];
    return now.verdict.decision === 'allow' ? [] : differences(seen, now);
  }

  /** The promise need not be awaited by a process that lives on. */
  finish(session: Session, which: ActionName, result: Result): Promise<void> {
    if ('call' in which) this.handovers.cancel(session.id, which.call);
    this.options.window?.watcher.finished(which);
    return this.aftermath.finish(session.id, this.recording(session), which, result);
  }

  /** The user's own prompt, never a subagent's. */
  async prompt(session: Session, text: string): Promise<void> {
    void this.recording(session).add({ type: 'prompt', text });
    const read = await this.options.run('readPrompt', { text, session, env: this.options.env, variables: {} });
    this.sessions.update(session.id, ({ named, testsMayGo, task }) => ({
      named: [...new Set([...named, ...read.named])].slice(-MAX_NAMED),
      pluginsSeen: false,
      testsMayGo: read.testsMayGo ?? testsMayGo,
      proposal: read.proposal?.paths.every((path) => task?.paths.includes(path)) ? undefined : read.proposal,
    }));
    this.options.window?.onSessionsChange();
  }

  planRun(order: RunOrder, variables: Environment): Promise<PlannedRun> {
    const { env, run, window } = this.options;
    return run('planRun', { ...order, env, variables, untrusted: window?.isTrusted() === false });
  }

  end(session: Session): void {
    this.sessions.update(session.id, () => ({ ended: true, grants: [], proposal: undefined }));
    void this.recording(session).add({ type: 'end' });
    this.options.window?.questions.endSession(session.id);
    this.options.window?.onSessionsChange();
  }

  recording(session: Session): Recording {
    const { staysOpen = true, run, onError } = this.options;
    return new Recording(session, staysOpen, run, onError);
  }

  private async pass(session: Session, variables: Environment, attempt: Attempt): Promise<Outcome> {
    const { action, source, call, shell } = attempt;
    const recording = this.recording(session);
    await this.aftermath.settled(session.id);
    const outcome = await new Passage(attempt, {
      workspace: session.scope.roots,
      assess: (since) => this.assess(session, variables, attempt, since),
      mode: () => this.settings.mode(),
      recording,
      denials: this.denials,
      questions: this.options.window?.questions,
    }).run();
    if (!outcome.released) return outcome;
    const { assessment } = outcome;
    const { deletes } = assessment;
    // What watching or pausing let by has not been seen.
    const seesPlugins = source === 'hook' && !session.pluginsSeen && this.options.window && !assessment.pins?.length;
    if (seesPlugins) this.sessions.update(session.id, () => ({ pluginsSeen: true }));
    if (source === 'hook' && action.kind === 'tool') this.handovers.add({ session, action, assessment }, call);
    if (deletes > 0) this.sessions.update(session.id, ({ deleted }) => ({ deleted: deleted + deletes }));
    this.options.window?.watcher.released(outcome.id, call, assessment.verdict.effects);
    if (shell !== undefined) this.aftermath.watch(outcome.id, { session: session.id, recording, shell });
    return outcome;
  }

  private async assess(
    known: Session,
    variables: Environment,
    { action, asker, source, confinable }: Attempt,
    since?: Assessment,
  ): Promise<Assessment> {
    const { env, run, window } = this.options;
    const session = this.sessions.find(known.id) ?? known;
    const grants = this.grants.keysFor(session, action.cwd, asker.subagent);
    const untrusted = window?.isTrusted() === false;
    const job = {
      action,
      session,
      env,
      variables,
      untrusted,
      grants,
      locked: this.settings.locks(),
      standing: {
        agent: session.agent,
        repository: repositoryFor(session, action.cwd),
        hooked: source === 'hook',
        pluginsSeen: session.pluginsSeen === true,
        canAsk: window !== undefined,
      },
      since: since && { facts: since.facts, effects: since.verdict.effects },
    };
    const assessment = await run('assess', job).catch(failure);
    const { verdict } = assessment;
    const routes = verdict.decision === 'allow' ? this.denials.findings(session.id, verdict) : [];
    const whole = { ...assessment, verdict: verdictOf([...verdict.findings, ...routes], verdict.effects) };
    if (!confinable || this.settings.mode().kind !== 'enforce') return whole;
    return withConfinement(whole, {
      automatic: this.settings.isConfining(),
      whyNoSandbox: () =>
        run('whyNoSandbox', { scope: session.scope, env }).catch(
          (error) => `The sandbox could not be tried, because ${causeOf(error)}.`,
        ),
    });
  }
}

function failure(error: unknown): Assessment {
  return { verdict: failedVerdict(error), facts: [], fingerprint: '', changes: [], deletes: 0 };
}

function changedPaths({ verdict }: Assessment): string[] {
  return verdict.effects.flatMap((effect) =>
    effect.kind === 'write' || effect.kind === 'delete' ? [effect.path] : [],
  );
}
