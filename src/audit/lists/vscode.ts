/** VS Code's `chat.tools.*.autoApprove`. There `false` means "ask", never "deny". */
import type { Node } from 'jsonc-parser';
import { propertiesOf, type Span, spanOf } from '../../host/rules/text';
import { Expressions } from './expressions';
import { addSwitch, commandPrefix, deadEntry, emptyList, type Meaning, pattern, type RuleList, valueAt } from './list';

/** VS Code's built-in rules ask about these programs, and about these options, unless a setting overrides them. */
const HELD_PROGRAMS = /^(rm|rmdir|del|dd|kill|curl|wget|chmod|chown|jq|xargs|eval)\b/;
const HELD_OPTIONS =
  /^(find\b.* -(delete|exec|execdir|fprintf?|fls|ok|okdir)\b|git (log|show)\b.* --output\b|git grep\b.* (-O|--op)|(sort|tree)\b.* -o\b|rg\b.* --(pre|hostname-bin)\b|sed\b.* (-\w*[ef]|--expression|--file)\b)/;

export function readVsCode(root: Node): RuleList {
  const list = emptyList('VS Code');
  const expressions = new Expressions(list);
  // A .code-workspace file keeps its settings one level down.
  const tree = valueAt(root, 'settings') ?? root;
  const add = (setting: string, read: (key: string, span: Span) => Meaning): void => {
    for (const { name, key, value } of propertiesOf(valueAt(tree, setting))) {
      const approval =
        value.type === 'object' ? (valueAt(value, 'approve') ?? valueAt(value, 'approveRequest')) : value;
      const span = spanOf(key);
      if (approval?.type === 'boolean') {
        const stance = approval.value ? 'allow' : 'ask';
        list.entries.push({
          stance,
          written: name,
          span,
          removable: key.parent && spanOf(key.parent),
          ...read(name, span),
        });
      } else if (approval && approval.type !== 'null') {
        list.problems.push({
          ...spanOf(approval),
          message: 'VS Code ignores this. It takes true, false or null, with no quotes.',
        });
      }
    }
  };
  for (const setting of ['chat.tools.terminal.autoApprove', 'chat.agent.terminal.autoApprove']) {
    add(setting, (key, span) => command(key, span, list, expressions));
  }
  add('chat.tools.edits.autoApprove', (glob) => pattern('write', glob));
  add('chat.tools.urls.autoApprove', (url) =>
    pattern('connect', url.replace(/^[\w*]+:\/\//, '').replace(/[:/].*/, '')),
  );
  for (const setting of ['chat.tools.global.autoApprove', 'chat.tools.autoApprove']) {
    addSwitch(list, valueAt(tree, setting), [true], 'This approves every tool and command with no question.', false);
  }
  if (valueAt(tree, 'chat.tools.terminal.ignoreDefaultAutoApproveRules')?.value !== true) {
    const isOverridden = (program: string): boolean =>
      valueAt(valueAt(tree, 'chat.tools.terminal.autoApprove'), program) !== undefined;
    list.holdsBack = (line) =>
      HELD_OPTIONS.test(line) || (HELD_PROGRAMS.test(line) && !isOverridden(line.split(' ')[0] ?? ''));
  }
  return list;
}

function command(key: string, span: Span, list: RuleList, expressions: Expressions): Meaning {
  const dead = (message: string, instead?: string): Meaning => deadEntry(list, span, message, instead);
  const [, source, flags = ''] = /^\/(.+)\/([dgimsuvy]*)$/.exec(key) ?? [];
  if (source === undefined) {
    if (key.startsWith('/^'))
      return dead(
        'This regular expression has no closing /, so VS Code takes it for a path and it never matches.',
        `${key}/`,
      );
    if (key.includes('*'))
      return dead(
        'VS Code takes * as a plain star here. A key already matches every command that starts with it.',
        key.replace(/[ :]?\*+$/, '') || undefined,
      );
    return key === '' ? {} : commandPrefix(key);
  }
  let expression: RegExp;
  try {
    expression = new RegExp(source, flags.replace(/[gy]/g, ''));
  } catch (error) {
    // Newer engines than this one read flags inside a group.
    return /\(\?[a-z-]+:/.test(source) ? { subject: 'run' } : dead(`This never matches. ${(error as Error).message}.`);
  }
  return expressions.meaning(expression, source, span);
}
