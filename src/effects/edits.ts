/** The effects of an agent's own file tools. */

import { posix } from 'node:path';
import type { FileOperation } from '../model/action';
import { withHome } from '../model/paths';
import { NOTHING, type Stream } from '../shell/text';
import { Files } from './files';
import { resolvePath } from './resolve';
import type { Trace } from './trace';

export function applyFileOperation(trace: Trace, cwd: string, operation: FileOperation): void {
  const files = new Files(trace, cwd, NOTHING);
  for (const path of readingsOf(trace, operation.path)) {
    if (operation.op === 'read') files.read(path);
    else if (operation.op === 'delete') files.remove(path, { recursive: true });
    else if (operation.folder) files.makeFolder(path);
    else {
      if (operation.movedFrom !== undefined) files.move(operation.movedFrom, path);
      const content = contentAfter(trace, resolvePath(trace, path, cwd), operation);
      files.write(path, { how: operation.replacements ? 'edit' : 'replace', content, byTool: true });
    }
  }
}

/** Some tools expand a tilde, and some take `..` off before they follow links. */
function readingsOf({ scope }: Trace, path: string): string[] {
  const expanded = withHome(path, scope.home);
  return /(^|\/)\.\.\//.test(expanded) ? [...new Set([expanded, posix.normalize(expanded)])] : [expanded];
}

function contentAfter(
  trace: Trace,
  file: string | undefined,
  { content, replacements }: FileOperation,
): Stream | undefined {
  if (content !== undefined) return content === '' ? NOTHING : { text: content };
  const node = file === undefined ? undefined : trace.plan.disk.nodeAt(file);
  if (file === undefined || !replacements || (node?.version !== undefined && !node.content)) return undefined;
  let text = trace.facts.text(file);
  for (const { before, after, everywhere } of replacements) {
    if (!text?.includes(before)) return undefined;
    text = everywhere ? text.replaceAll(before, () => after) : text.replace(before, () => after);
  }
  return text === undefined ? undefined : text.trim() === '' ? NOTHING : { text };
}
