/** The one door to the parser, with guards for the places where it and a real shell disagree. */

import { forEachChild, type ParsedScript, parse, type SyntaxNode } from 'unbash';
import { LIMITS, TooLarge } from '../model/limits';
import { Recent } from '../model/recent';

export interface Parsed {
  script: ParsedScript;
  /** Why the tree may not be what a shell would run. */
  problem?: string;
}

const PARAMETER = /^([A-Za-z_]\w*|\d+|[@*#?$!-])$/;
const SUBSTITUTION = /\$\(|`|\$\{[\s|]/;
const LONGEST_CACHED = 100_000;
const parsed = { bash: new Recent<Parsed>(400), zsh: new Recent<Parsed>(100) };

export function parseShell(text: string, zsh: boolean): Parsed {
  if (text.length > LIMITS.textLength) throw new TooLarge('it is longer than 1 MB');
  const read = (): Parsed => {
    const script = parse(text);
    return { script, problem: firstProblem(script, zsh) };
  };
  return text.length > LONGEST_CACHED ? read() : parsed[zsh ? 'zsh' : 'bash'].get(text, read);
}

const NESTING_NODES = new Set(['Script', 'CompoundList', 'ParameterExpansion', 'ArithmeticGroup', 'TestGroup']);

/** Walks without recursion, as a flat chain of operators can be very deep. */
function firstProblem(script: ParsedScript, zsh: boolean): string | undefined {
  let problem: string | undefined;
  const pending: [SyntaxNode, number][] = [[script, 0]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [node, above] = next;
    const depth = above + (NESTING_NODES.has(node.type) ? 1 : 0);
    if (depth > LIMITS.nesting) throw new TooLarge(`it is nested more than ${LIMITS.nesting} deep`);
    problem ??= bashProblem(node) ?? (zsh ? zshProblem(node) : undefined);
    forEachChild(node, (child) => pending.push([child, depth]));
  }
  return problem;
}

function bashProblem(node: SyntaxNode): string | undefined {
  switch (node.type) {
    case 'Script':
      return node.errors?.[0]?.message;
    case 'CommandExpansion':
    case 'ProcessSubstitution':
    case 'ArithmeticCommandExpansion':
      return node.script ? undefined : 'a substitution cannot be read';
    case 'Command':
      return /^[A-Za-z_]\w*\[/.test(node.name?.text ?? '') ? 'a subscript is not closed in its word' : undefined;
    case 'HereDocDelimiter':
      return SUBSTITUTION.test(node.text) ? 'a here-document ends at a substitution' : undefined;
    case 'ParameterExpansion':
      if (!PARAMETER.test(node.parameter) || node.operation?.type === 'Unknown') return `${node.text} is not bash`;
      return node.operation?.type === 'Transform' && node.operation.operand.value === 'P'
        ? `${node.text} runs the variable's text`
        : undefined;
    default:
      return undefined;
  }
}

/** zsh's own syntax, where bash would read the same text without an error. */
function zshProblem(node: SyntaxNode): string | undefined {
  if (node.type === 'ExtendedGlob') return `${node.text} is a zsh glob qualifier, which can run commands`;
  if (node.type === 'Redirect' && node.target?.text.startsWith('!')) return 'the zsh redirection >! is not followed';
  if (node.type !== 'Word' && node.type !== 'DoubleQuoted') return undefined;
  const bare = node.type === 'Word' ? node.text.replace(/'[^']*'|\\./gs, '') : node.text.replace(/\\./gs, '');
  const zshOnly = /^=\w|\$[=~^+]\w|\$[A-Za-z_]\w*(\[|:[aAcehlPqQrstu&])/;
  return zshOnly.test(bare) ? `${node.text.slice(0, 60)} has a meaning of its own in zsh` : undefined;
}
