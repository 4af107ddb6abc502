/** Codex's `.rules` files, in Starlark, and the switches in its `config.toml`. The strictest rule wins. */
import type { SyntaxNode } from '@lezer/common';
import { parser } from '@lezer/python';
import type { Span } from '../../host/rules/text';
import type { Stance } from '../../model/rules';
import { commandLine } from '../../rules/wording';
import { commandPrefix, emptyList, type RuleList } from './list';
import { parseToml, spansOf } from './toml';

type Value = string | Value[] | undefined;

const DECISIONS: Record<string, Stance> = { allow: 'allow', prompt: 'ask', forbidden: 'deny' };
const MAX_CHOICES = 256;
const MAX_DEPTH = 3;

const SWITCHES = [
  ['approval_policy', 'never', 'on-request', 'Codex never asks with this.'],
  ['sandbox_mode', 'danger-full-access', 'workspace-write', "This turns Codex's sandbox off."],
];

export function readCodexConfig(text: string): RuleList {
  const list = emptyList('Codex');
  parseToml(text, list);
  for (const [key, value, safe, message = ''] of SWITCHES) {
    for (const span of spansOf(text, new RegExp(`${key}\\s*=\\s*["']${value}["']`))) {
      list.switches.push({ ...span, message, replacement: `${key} = "${safe}"` });
    }
  }
  return list;
}

/** Nothing is evaluated: a rule whose arguments are not plain text and lists is reported as unread. */
export function readCodexRules(text: string): RuleList {
  const list = emptyList('Codex');
  parser.parse(text).iterate({
    enter: ({ type, node, from, to }) => {
      if (type.isError && list.problems.length === 0) {
        list.problems.push({ offset: from, length: Math.max(1, to - from), message: 'This is not valid Starlark.' });
      }
      const name = type.name === 'CallExpression' ? node.firstChild : null;
      if (name && text.slice(name.from, name.to) === 'prefix_rule') addRule(node, text, list);
    },
  });
  return list;
}

function addRule(call: SyntaxNode, text: string, list: RuleList): void {
  const span: Span = { offset: call.from, length: call.to - call.from };
  const given = new Map<string, Value>();
  for (const sign of call.getChild('ArgList')?.getChildren('AssignOp') ?? []) {
    const { prevSibling: name, nextSibling: value } = sign;
    if (name && value) given.set(text.slice(name.from, name.to), literal(value, text, 0));
  }
  const decision = given.has('decision') ? String(given.get('decision')) : 'allow';
  const stance = Object.hasOwn(DECISIONS, decision) ? DECISIONS[decision] : undefined;
  const commands = choicesOf(given.get('pattern'));
  if (!stance || !commands) {
    const message = stance
      ? `This rule could not be checked: its pattern must be a list of words, with at most ${MAX_CHOICES} choices.`
      : 'The decision must be "allow", "prompt" or "forbidden".';
    list.problems.push({ ...span, message });
    return;
  }
  const justification = given.get('justification');
  const why = typeof justification === 'string' ? justification : undefined;
  const removable = commands.length === 1 ? span : undefined;
  for (const words of commands)
    list.entries.push({ stance, written: commandLine(words), span, removable, why, ...commandPrefix(words) });
}

function literal(node: SyntaxNode, text: string, depth: number): Value {
  if (node.name === 'String') {
    const [, raw, , body = ''] = /^(r?)("""|'''|"|')([\s\S]*)\2$/.exec(text.slice(node.from, node.to)) ?? [];
    return raw ? body : body.replace(/\\(["'\\])/g, '$1');
  }
  if (node.name !== 'ArrayExpression' || depth >= MAX_DEPTH) return undefined;
  const items: Value[] = [];
  for (let child = node.firstChild; child; child = child.nextSibling) {
    if (!['[', ']', ',', 'Comment'].includes(child.name)) items.push(literal(child, text, depth + 1));
  }
  return items;
}

/** `["git", ["log", "diff"]]` is two commands. */
function choicesOf(pattern: Value): string[][] | undefined {
  if (!Array.isArray(pattern) || pattern.length === 0) return undefined;
  let commands: string[][] = [[]];
  for (const place of pattern) {
    const words = Array.isArray(place) ? place : [place];
    if (!words.every((word) => typeof word === 'string') || commands.length * words.length > MAX_CHOICES)
      return undefined;
    commands = commands.flatMap((command) => words.map((word) => [...command, word]));
  }
  return commands;
}
