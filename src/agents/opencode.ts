/** OpenCode. It runs plugins in its own process, so a small one passes their arguments on to the launcher. */
import { join } from 'node:path';
import { type Agent, type HookEventBody, jsonOutput, type Payload, refusal, SILENCE } from './agent';
import { type Connection, GATING_TIMEOUT, type Launcher, OWN_FILE_MARK, PATIENCE } from './connect/connection';
import { isPayload, object, objects, optionalText, text } from './payload';
import {
  actionsOf,
  command,
  fetching,
  harmless,
  loadsSkill,
  patches,
  reads,
  replaces,
  searching,
  type Tools,
  writes,
} from './tools';

const TOOLS: Tools = {
  bash: (input, cwd) => command(text(input, 'command'), optionalText(input, 'workdir') || cwd),
  read: reads('filePath'),
  grep: (input, cwd) =>
    searching(cwd, {
      pattern: text(input, 'pattern'),
      paths: [optionalText(input, 'path')],
      glob: optionalText(input, 'include'),
    }),
  write: writes('filePath', 'content'),
  edit: replaces('filePath', 'oldString', 'newString', 'replaceAll'),
  apply_patch: patches('patchText'),
  webfetch: (input, cwd) => fetching(cwd, text(input, 'url')),
  skill: loadsSkill('name'),
  ...harmless('glob list lsp task todowrite todoread question websearch codesearch plan_enter plan_exit invalid'),
};

const BEFORE = 'tool.execute.before';

function readBody(event: string, input: Payload, output: Payload, cwd: string): HookEventBody {
  const call = optionalText(input, 'callID');
  switch (event) {
    case BEFORE: {
      const tool = text(input, 'tool');
      const actions = actionsOf(TOOLS, /^([^_]+)_(.+)$/, tool, object(output, 'args'), cwd);
      const before = { type: 'before', call, actions } as const;
      return tool === 'bash' ? { ...before, substitute: (command) => jsonOutput({ args: { command } }) } : before;
    }
    case 'tool.execute.after': {
      const exit = isPayload(output.metadata) ? output.metadata.exit : undefined;
      return { type: 'after', call, exitCode: typeof exit === 'number' ? exit : undefined };
    }
    case 'chat.message': {
      const typed = objects(output, 'parts').filter(({ type, synthetic }) => type === 'text' && !synthetic);
      return { type: 'prompt', text: typed.map((part) => text(part, 'text')).join('\n') };
    }
    case 'session.created':
      return input.parentID ? { type: 'subagent', name: optionalText(input, 'title') } : { type: 'start' };
    default:
      return { type: 'other' };
  }
}

/** For a call that names no event. */
function eventOf(input: Payload, output: Payload): string {
  if ('tool' in input) return 'args' in input ? 'tool.execute.after' : BEFORE;
  return 'parts' in output ? 'chat.message' : 'other';
}

/** Anything but a clean answer throws, which stops the tool. */
function plugin({ argv }: Launcher): string {
  return `// ${OWN_FILE_MARK}. To remove it, run: scopegate disconnect opencode
import { spawn } from 'node:child_process';

const [program, ...args] = ${JSON.stringify(argv)};
const shell = process.platform === 'win32';

export const Scopegate = async ({ directory }) => {
  const parents = new Map();
  const rootOf = (id) => (parents.has(id) ? rootOf(parents.get(id)) : id);

  const ask = (event, input, output) =>
    new Promise((resolve, reject) => {
      const hook = spawn(shell ? '"' + program + '"' : program, [...args, event], { shell, timeout: ${1000 * GATING_TIMEOUT} });
      const said = { stdout: '', stderr: '' };
      for (const name in said) hook[name].setEncoding('utf8').on('data', (text) => (said[name] += text));
      hook.on('error', (error) => reject(new Error('Scopegate could not be started: ' + error.message)));
      hook.on('close', (code) => (code === 0 ? resolve(said.stdout) : reject(new Error(said.stderr.trim() || 'Scopegate failed.'))));
      hook.stdin.on('error', () => {});
      hook.stdin.end(JSON.stringify({ cwd: directory, rootSessionID: rootOf(input.sessionID), input, output }));
    });
  const tell = (...call) => ask(...call).catch(() => {});

  return {
    '${BEFORE}': async (input, output) => {
      const answer = JSON.parse((await ask('${BEFORE}', input, output)) || '{}');
      Object.assign(output.args, answer.args);
    },
    'tool.execute.after': ({ tool, sessionID, callID }, output) =>
      tell('tool.execute.after', { tool, sessionID, callID }, { metadata: { exit: output?.metadata?.exit } }),
    'chat.message': (input, { parts }) => tell('chat.message', input, { parts: parts.filter(({ type }) => type === 'text') }),
    event: async ({ event }) => {
      if (event.type !== 'session.created') return;
      const { id, parentID, title } = event.properties.info;
      if (parentID) parents.set(id, parentID);
      await tell(event.type, { sessionID: id, parentID, title }, {});
    },
  };
};
`;
}

const CONNECTION: Connection = {
  program: 'opencode',
  folder: ({ env, home }) => join(env.XDG_CONFIG_HOME || join(home, '.config'), 'opencode'),
  files: (folder, launcher) => [{ path: join(folder, 'plugins/scopegate.js'), text: plugin(launcher) }],
  obstacle: (_, { env }) =>
    /^(1|true)$/i.test(env.OPENCODE_PURE ?? '')
      ? { cause: 'OPENCODE_PURE turns plugins off.', fix: 'Unset that variable.' }
      : undefined,
};

export const opencode: Agent = {
  id: 'opencode',
  name: 'OpenCode',
  marker: 'OPENCODE',
  connection: CONNECTION,
  hook: {
    recognises: ({ input }) => isPayload(input) && 'sessionID' in input,
    read(payload, event) {
      const [input, output] = [object(payload, 'input'), object(payload, 'output')];
      const [own, cwd] = [text(input, 'sessionID'), optionalText(payload, 'cwd')];
      const session = optionalText(payload, 'rootSessionID') ?? own;
      const body = readBody(event ?? eventOf(input, output), input, output, cwd ?? '');
      return { session, subagent: own === session ? undefined : own, cwd, ...body };
    },
    write: (reply) =>
      reply.kind === 'refuse' ? refusal(reply.reason, { decision: 'deny', reason: reply.reason }) : SILENCE,
    gatingEvents: [BEFORE],
    patienceSeconds: PATIENCE,
  },
};
