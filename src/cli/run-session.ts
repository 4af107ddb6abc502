/** Ties a confined run to the gate: to the action that it was released as, or else to a session of its own. */

import type { Ending } from '../confine/sandbox';
import { Grants } from '../gate/grants';
import { repositoriesOf, type Session, Sessions } from '../gate/sessions';
import { Settings } from '../gate/settings';
import { causeOf } from '../host/errors';
import type { Blocked } from '../model/event';
import { nameOf } from '../model/paths';
import type { Scope } from '../model/scope';
import { commandLine } from '../rules/wording';
import type { Knock } from '../server/confined';
import { type Released, readReference } from '../server/reference';
import { otherCommands } from './other-commands';
import { UsageError } from './usage';
import { workspaceScope } from './workspace';

export class ConfinedRun {
  readonly scope: Scope;
  private readonly sessions = new Sessions(process.env, () => {});
  private readonly released?: Released;
  private readonly session: Pick<Session, 'id' | 'agent' | 'scope' | 'repositories' | 'grants'>;

  constructor(
    private readonly argv: string[],
    private readonly cwd: string,
    reference: string | undefined,
    workspace: string[] | undefined,
  ) {
    this.released = reference === undefined ? undefined : readReference(reference);
    const session = this.released ? this.sessions.find(this.released.session) : ownSession(workspaceScope(workspace));
    if (!session) throw new UsageError('--for names no session of the gate.');
    this.session = session;
    this.scope = session.scope;
  }

  permissions(): { grants: string[]; locked: string[] } {
    const settings = new Settings(this.scope.stateFolder);
    const grants = new Grants(settings, this.sessions).keysFor(this.session, this.cwd, this.released?.subagent);
    return { grants, locked: settings.locks() };
  }

  /** Gives the reason, if the host may not be reached. */
  async ask(host: string, port: number): Promise<string | undefined> {
    const { env, pid, ppid: parent } = process;
    const program = this.released ? 'A command' : nameOf(this.argv[0] ?? '');
    const knock: Knock = {
      host,
      port,
      program,
      session: this.session.id,
      subagent: this.released?.subagent,
      roots: this.scope.roots,
    };
    try {
      const { callGate } = await otherCommands().loadGateCall();
      const body = JSON.stringify(knock);
      const { code, stderr } = await callGate({
        kind: 'connect',
        agent: '',
        pid,
        parent,
        cwd: this.cwd,
        detail: '',
        body,
        env,
      });
      return code === 0 ? undefined : stderr;
    } catch (error) {
      return `It could not be checked: ${causeOf(error)}.`;
    }
  }

  /** A run of its own is recorded only if something was blocked. */
  async record(blocked: Blocked[], { code }: Ending): Promise<void> {
    if (blocked.length === 0) return;
    const { SessionLog } = await import('../history/session-log');
    const { id, agent } = this.session;
    const log = new SessionLog(this.scope.stateFolder, { id, agent, roots: this.scope.roots });
    const action = { kind: 'command', command: commandLine(this.argv), cwd: this.cwd, shell: 'sh' } as const;
    const of =
      this.released?.action ??
      log.record({ type: 'action', action, verdict: { decision: 'allow', score: 0, findings: [], effects: [] } });
    if (!this.released) log.record({ type: 'decision', of, outcome: 'released', by: 'rules', confined: true });
    for (const event of blocked) log.record({ type: 'blocked', of, ...event });
    if (!this.released) await log.finish(of, { exitCode: code, failed: code === undefined || undefined });
  }
}

function ownSession(scope: Scope): ConfinedRun['session'] {
  const id = `run:${process.pid}-${Date.now()}`;
  return { id, agent: 'run', scope, repositories: repositoriesOf(scope, process.env), grants: [] };
}
