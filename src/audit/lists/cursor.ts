/** Cursor's two lists: the editor's `permissions.json`, and the CLI's `permissions`. */
import type { Node } from 'jsonc-parser';
import {
  addEntries,
  addSwitch,
  commandGlob,
  commandPrefix,
  deadEntry,
  emptyList,
  type Meaning,
  pattern,
  type RuleList,
  splitCall,
  valueAt,
} from './list';

export function readCursor(tree: Node): RuleList {
  const list = emptyList('Cursor');
  addEntries(list, valueAt(tree, 'terminalAllowlist'), 'allow', command);
  addEntries(list, valueAt(tree, 'mcpAllowlist'), 'allow', mcpTool);
  for (const stance of ['allow', 'deny'] as const) {
    addEntries(list, valueAt(tree, `permissions.${stance}`), stance, (text, span) => {
      const { name, argument = '*' } = splitCall(text) ?? {};
      if (name === 'Shell') return command(argument);
      if (name === 'Read' || name === 'Write') return pattern(name === 'Read' ? 'read' : 'write', argument);
      if (name === 'WebFetch') return pattern('connect', argument);
      if (name === 'Mcp') return mcpTool(argument);
      return deadEntry(list, span, 'Cursor knows Shell(…), Read(…), Write(…), WebFetch(…) and Mcp(…).');
    });
  }
  addSwitch(
    list,
    valueAt(tree, 'approvalMode'),
    ['unrestricted'],
    'This runs everything with no question.',
    'allowlist',
  );
  return list;
}

/** `git` is the program with any arguments, and `npm:install*` limits the arguments. */
function command(text: string): Meaning {
  const glob = text.replace(/^([^\s:]+):/, '$1 ');
  return glob === text && !text.includes('*') ? commandPrefix(text) : commandGlob(glob);
}

function mcpTool(text: string): Meaning {
  return pattern('tool', text.replace(':', '/'));
}
