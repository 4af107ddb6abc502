/** The live check of a hook: a call that takes a real one's way to the gate, is always refused, and is not recorded. */
import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import type { Hook, Payload } from '../agent';
import { IS_WINDOWS, type Launcher, type Machine } from './connection';

const ANSWERS_WITHIN = 45_000;

export function isProbe(payload: Payload): boolean {
  return Object.keys(payload).join() === 'scopegateProbe';
}

export function probeAnswer({ scopegateProbe }: Payload): string {
  return `Scopegate: this was only a check (${scopegateProbe}).`;
}

/** Says what came back, unless that is just the refusal that the agent would obey. */
export function probe(hook: Hook, launcher: Launcher, { env, home }: Machine): Promise<string | undefined> {
  const payload = { scopegateProbe: randomUUID() };
  const expected = hook.write({ kind: 'refuse', reason: probeAnswer(payload) });
  const line = launcher.inSystemShell(hook.gatingEvents[0] ?? '');
  const [shell, flags] = IS_WINDOWS ? ['powershell.exe', ['-NoProfile', '-Command']] : ['/bin/sh', ['-c']];
  return new Promise((resolve) => {
    const child = execFile(shell, [...flags, line], { env, cwd: home, timeout: ANSWERS_WITHIN }, (error, out, err) => {
      const code = error ? error.code : 0;
      const isRight =
        code === expected.code &&
        out.trim() === expected.stdout.trim() &&
        `${out}${err}`.includes(payload.scopegateProbe);
      resolve(
        isRight
          ? undefined
          : (err || out).trim().slice(0, 300) || `It said nothing, and ended with ${code ?? error?.signal}.`,
      );
    });
    child.stdin?.on('error', () => {}).end(JSON.stringify(payload));
  });
}
