/** A call of an MCP tool, or of one that no adapter knows. Paths and hosts in its arguments are effects like any other. */
import type { ToolAction } from '../model/action';
import { LIMITS, TooLarge } from '../model/limits';
import { callIn } from './program-call';
import type { Trace } from './trace';

export function applyToolCall(trace: Trace, { server, tool, input, cwd }: ToolAction): void {
  trace.report({ kind: 'tool', server, tool });
  const call = callIn(trace, cwd);
  const verbs = tool
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .toLowerCase()
    .split(/[^a-z]+/);
  const says = (pattern: RegExp): boolean => verbs.some((verb) => pattern.test(verb));
  const deletes = says(/^(delete|remove|rm|unlink|trash)$/);
  const changes =
    deletes || says(/^(write|edit|create|update|move|rename|copy|append|save|put|set|replace|patch|insert|download)$/);
  const onlyLooks = !changes && says(/^(read|get|list|search|find|view|show|stat|query|fetch|grep|describe|tree)$/);

  for (const [key, text] of textsIn(input)) {
    const value = text.replace(/^file:\/\//, '').replace(/^~(?=\/|$)/, () => trace.scope.home);
    if (/^(https?|wss?|ftp):\/\/\S+$/i.test(value)) call.connect(value, onlyLooks ? 'fetch' : 'send');
    else if (/^(command|cmd)$/i.test(key)) call.shell(value, { maybe: true });
    else if (!/path|file|dir|folder|source|dest|target/i.test(key) && !/^(\/|\.\.\/|\w:[\\/])\S+$/.test(value))
      continue;
    else if (value === '' || value.includes('\n')) continue;
    else if (onlyLooks) call.read(value);
    else if (deletes) call.remove(value, { recursive: true });
    else if (/source|src|from/i.test(key)) call.read(value);
    else call.write(value, { how: 'edit' });
  }
}

/** Each string in a JSON value, with the key that it stands under. */
function textsIn(input: unknown): [key: string, text: string][] {
  const texts: [string, string][] = [];
  const pending: [string, unknown][] = [['', input]];
  for (const [key, value] of pending) {
    if (pending.length > LIMITS.steps) throw new TooLarge(`it has more than ${LIMITS.steps} arguments`);
    if (typeof value === 'string') texts.push([key, value]);
    else if (typeof value !== 'object' || value === null) continue;
    else for (const [name, inner] of Object.entries(value)) pending.push([Array.isArray(value) ? key : name, inner]);
  }
  return texts;
}
