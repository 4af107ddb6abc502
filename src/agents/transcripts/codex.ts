/** Codex files its sessions by date. Only the first line of one says which project it is about. */
import { resolve } from 'node:path';
import { portablePath } from '../../host/scope';
import type { Action, PastSession } from '../../model/action';
import type { Payload } from '../agent';
import { readPatch } from '../patch';
import { isPayload, object, optionalText, text, texts } from '../payload';
import { type TranscriptFormat, transcriptsBelow, unlessMalformed } from './lines';

const REFUSAL = 'rejected by user';

export const codexTranscripts: TranscriptFormat = {
  name: 'Codex',
  folder: '.codex/sessions',
  candidates: transcriptsBelow,

  async read(lines, isInProject) {
    const calls = new Map<unknown, PastSession['calls'][number]>();
    let cwd: string | undefined;
    for await (const { type, payload } of lines) {
      const item = isPayload(payload) ? payload : {};
      const folder =
        typeof item.cwd === 'string' && (type === 'session_meta' || type === 'turn_context') ? item.cwd : cwd;
      if (folder === undefined || (cwd === undefined && !isInProject(folder))) return undefined;
      cwd = folder;
      if (type !== 'response_item') continue;
      const answered = typeof item.output === 'string' ? calls.get(item.call_id) : undefined;
      if (answered) answered.refused = String(item.output).slice(0, 300).includes(REFUSAL);
      const action = unlessMalformed(() => actionOf(item, folder));
      if (action) calls.set(item.call_id ?? calls.size, { action });
    }
    return { calls: [...calls.values()] };
  },
};

function actionOf(item: Payload, sessionFolder: string): Action | undefined {
  const patch = (body: string, cwd = sessionFolder): Action => ({
    kind: 'file',
    cwd: portablePath(cwd),
    files: readPatch(body),
  });
  if (item.type === 'custom_tool_call') return item.name === 'apply_patch' ? patch(text(item, 'input')) : undefined;
  if (item.type !== 'function_call' && item.type !== 'local_shell_call') return undefined;
  const input: Payload = item.type === 'function_call' ? JSON.parse(text(item, 'arguments')) : object(item, 'action');
  const name = optionalText(item, 'name') ?? 'shell';
  const cwd = portablePath(
    resolve(sessionFolder, optionalText(input, 'workdir') ?? optionalText(input, 'working_directory') ?? '.'),
  );
  const shell = process.platform === 'win32' ? 'powershell' : 'bash';
  const command = (line: string): Action => ({ kind: 'command', command: line, cwd, shell });
  if (name === 'exec_command' || name === 'shell_command')
    return command(optionalText(input, 'cmd') ?? text(input, 'command'));
  if (name === 'apply_patch') return patch(text(input, 'input'));
  if (name === 'shell') {
    const argv = texts(input, 'command');
    const [program, option = '', script] = argv;
    if (program === 'apply_patch') return patch(option, cwd);
    const isScript =
      script !== undefined &&
      argv.length === 3 &&
      /^-(l?c|Command)$/.test(option) &&
      /sh(ell)?(\.exe)?$/.test(program ?? '');
    return command(
      isScript
        ? script
        : argv.map((word) => (/^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(' '),
    );
  }
  const qualified = item.namespace ? `${String(item.namespace).replace(/__$/, '')}__${name}` : name;
  const [, server, tool] = /^mcp__(.+?)__(.+)$/.exec(qualified) ?? [];
  return tool === undefined ? undefined : { kind: 'tool', cwd, server, tool, input };
}
