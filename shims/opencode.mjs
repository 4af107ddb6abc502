// OpenCode's plugin, which passes each call on to the launcher. Anything but a clean answer throws, which stops the tool.
import { spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const bin = fileURLToPath(new URL('../bin/', import.meta.url));
const shell = process.platform === 'win32';
const [program, ...args] = shell ? [`"${bin}scopegate.cmd"`, 'hook'] : [`${bin}scopegate-hook`];

function launch(event, payload) {
  return new Promise((resolve, reject) => {
    const hook = spawn(program, [...args, 'opencode', event], { shell });
    const said = { stdout: '', stderr: '' };
    for (const name in said) hook[name].setEncoding('utf8').on('data', (text) => (said[name] += text));
    hook.on('error', (error) => reject(new Error(`Scopegate could not be started: ${error.message}`)));
    hook.on('close', (code) => {
      if (code === 0) resolve(said.stdout);
      else reject(new Error(said.stderr.trim() || 'Scopegate failed.'));
    });
    hook.stdin.on('error', () => {});
    hook.stdin.end(JSON.stringify(payload));
  });
}

export const Scopegate = async ({ directory, client }) => {
  const parents = new Map();
  /** The running calls that need no prompt of OpenCode's own. */
  const approved = new Set();
  const rootOf = (id) => (parents.has(id) ? rootOf(parents.get(id)) : id);
  const ask = (event, input, output) =>
    launch(event, { cwd: directory, rootSessionID: rootOf(input.sessionID), input, output });
  const tell = (...call) => ask(...call).catch(() => {});

  // A warning that the model is going round in circles is no question of scope.
  async function answerPrompt({ id, sessionID, permission, tool }) {
    if (permission === 'doom_loop' || !approved.has(`${sessionID} ${tool?.callID}`)) return;
    const reply = { path: { id: sessionID, permissionID: id }, body: { response: 'once' } };
    await client.postSessionIdPermissionsPermissionId(reply).catch(() => {});
  }

  return {
    'tool.execute.before': async (input, output) => {
      const answer = JSON.parse((await ask('tool.execute.before', input, output)) || '{}');
      Object.assign(output.args, answer.args);
      approved[answer.approved ? 'add' : 'delete'](`${input.sessionID} ${input.callID}`);
    },
    'tool.execute.after': ({ tool, sessionID, callID }, output) => {
      approved.delete(`${sessionID} ${callID}`);
      return tell('tool.execute.after', { tool, sessionID, callID }, { metadata: { exit: output?.metadata?.exit } });
    },
    'chat.message': (input, { parts }) =>
      tell('chat.message', input, { parts: parts.filter(({ type }) => type === 'text') }),
    event: async ({ event }) => {
      if (event.type === 'permission.asked') return answerPrompt(event.properties);
      if (event.type !== 'session.created') return;
      const { id, parentID } = event.properties.info;
      if (parentID) parents.set(id, parentID);
      await launch(event.type, { ...event, cwd: directory, rootSessionID: rootOf(id) }).catch(() => {});
    },
  };
};
