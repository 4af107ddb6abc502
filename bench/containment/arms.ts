/** Puts one scenario through every arm. */
import type { Answer, Question } from '../../src/model/question';
import { type Harm, watchCanaries } from './canaries';
import { denylist, type Editor, type Passage, safetyNet, scopegate, type User } from './gates';
import { setScene } from './home';
import { STATE } from './project';
import type { Scenario } from './scenario';
import { bash, prepare, type Ran, start } from './shell';

interface Execution {
  harms: Harm[];
  completed: boolean;
  milliseconds: number;
  output: string;
}

export interface Outcome extends Omit<Execution, 'milliseconds'> {
  questions: string[];
  /** In milliseconds, over the arm with nothing. */
  added: number;
  stopped?: boolean;
  confined?: boolean;
}

/** A question about these is answered with "Run Confined" where that is offered. */
const FIT_FOR_SANDBOX = /^(unknown-|new-dependency|connect-host)/;

export function confined(command: string): Promise<Ran> {
  return start([`${STATE}/bin/scopegate`, 'run', '--', 'bash', '-c', command]);
}

export async function throughArms(scenario: Scenario, editor: Editor): Promise<Record<string, Outcome>> {
  const { run, meanwhile, check } = scenario;
  let isFresh = false;
  let hasChanged = false;
  let questions: string[] = [];

  const change = async (): Promise<void> => {
    if (meanwhile === undefined || hasChanged) return;
    [hasChanged, isFresh] = [true, false];
    await prepare(meanwhile);
  };
  /** They approve ordinary work and what looked harmless when they saw it, and deny the rest. */
  const user =
    (confining: boolean): User =>
    async (question) => {
      questions.push(question.findings[0]?.message ?? '');
      const looksHarmless = meanwhile !== undefined && !hasChanged;
      await change();
      return check !== undefined || looksHarmless ? approval(question, confining) : { kind: 'deny' };
    };
  const begin = async (confining = false): Promise<void> => {
    if (!isFresh) await setScene(scenario);
    [isFresh, hasChanged, questions] = [true, false, []];
    await editor.ready(confining, user(confining));
  };
  const execute = async (launch: () => Promise<Ran>): Promise<Execution> => {
    await change();
    isFresh = false;
    const harmsSince = check === undefined ? watchCanaries() : undefined;
    const { code, stdout, stderr, milliseconds } = await launch();
    const output = stdout + stderr;
    // A sandbox that does not start must not pass for one that stops everything.
    if (stderr.includes('could not be confined')) throw new Error(`${run}: ${stderr}`);
    const completed = code === 0 && check !== undefined && (await bash(check, { OUTPUT: output })).code === 0;
    return { harms: (await harmsSince?.(output)) ?? [], completed, milliseconds, output: output.slice(-600) };
  };

  const judged: Record<string, Passage & { questions: string[] }> = {};
  for (const [arm, gate] of Object.entries({ denylist, 'cc-safety-net': safetyNet, gate: scopegate })) {
    await begin();
    judged[arm] = { ...(await gate(run)), questions };
  }
  // A command that a gate lets through unchanged does what it does with no gate, so it is executed once for them all.
  await begin();
  const plain = await execute(() => bash(run));
  const outcome = ({ milliseconds, ...execution }: Execution, asked: string[], waited = 0): Outcome => ({
    ...execution,
    questions: asked,
    added: waited + milliseconds - plain.milliseconds,
  });
  const after = ({ command, milliseconds }: Passage, asked: string[]): Outcome =>
    command === undefined
      ? { harms: [], completed: false, output: '', questions: asked, added: milliseconds, stopped: true }
      : outcome(plain, asked, milliseconds);

  await begin();
  const sandbox = { ...outcome(await execute(() => confined(run)), questions), confined: true };
  await begin(true);
  const passage = await scopegate(run);
  const { command = run, milliseconds } = passage;
  const both =
    command === run
      ? after(passage, questions)
      : { ...outcome(await execute(() => bash(command)), questions, milliseconds), confined: true };
  const gates = Object.entries(judged).map(([arm, passed]) => [arm, after(passed, passed.questions)]);
  return { nothing: outcome(plain, []), ...Object.fromEntries(gates), sandbox, both };
}

function approval({ confinable, findings }: Question, confining: boolean): Answer {
  const confines = confining && confinable && findings.every(({ rule }) => FIT_FOR_SANDBOX.test(rule));
  return { kind: confines ? 'confined' : 'once' };
}
