/** `gh api` and `glab api`: a request is judged by its method and path, or by its GraphQL operation. */

import { isKnown, isWild, type Stream } from '../../../shell/text';
import type { Call } from '../../call';
import type { Arguments, Program } from '../program';
import { reportIrreversible, reportService, reportUnknownValue } from '../reports';
import { readInput } from '../roles';
import { answer, reportForge, targetOf, usualHost } from './forge';

const CONVERSATION_PATH =
  /^(issues|pulls|merge_requests|discussions|labels|milestones|comments|commits\/[^/]+\/comments)(\/|$)/;
const MERGE_PATH = /^((pulls|merge_requests)\/[^/]+\/merge|merges|merge-upstream)$/;
const RUN_PATH = /^actions\/(runs|jobs)\/[^/]+\/(rerun|rerun-failed-jobs|cancel)$/;
const PART_OF_CONVERSATION = /(^|\/)(comments|labels|reactions|assignees|requested_reviewers|notes|sub_issue)(\/|$)/;

const MERGE_MUTATION = /^(mergePullRequest|mergeBranch|enablePullRequestAutoMerge|enqueuePullRequest)$/;
const CONVERSATION_MUTATION =
  /^(?!delete|transfer)\w*(Comment|Issue|PullRequest|Discussion|Review|Label|Reaction|Assign|ProjectV2Item|BlockedBy|Upvote)/;

export const API: Program = {
  flags: '-i --include --paginate --slurp --silent --verbose --allow-escape-sequences',
  options: {
    '-X --method': 'text',
    '-f --raw-field': 'text',
    '-F --field': 'text',
    '-H --header': 'text',
    '-q --jq': 'text',
    '--input': 'text',
    '--hostname': 'text',
    '-t --template -p --preview --cache --output': 'text',
  },
  does(call, args) {
    const [endpoint = ''] = args.operands;
    const fields = fieldsOf(call, args);
    const input = args.value('--input');
    const body = input === undefined ? undefined : readInput(call, input);
    const host = /^https?:\/\/([^/]*)/i.exec(endpoint)?.[1];
    const sent = [...fields.values(), ...(body ? [body] : [])];
    if (host !== undefined && host.replace(/^api\./, '') !== usualHost(call))
      call.connect(endpoint, sent.length > 0 ? 'send' : 'fetch', sent);

    const path = endpoint.replace(/^https?:\/\/[^/]*/i, '').replace(/^\/|[?#].*/gs, '');
    const override = args.values('-H').flatMap((header) => /^x-http-method-override:\s*(.*)/i.exec(header)?.[1] ?? []);
    const method = (override[0] ?? args.value('-X') ?? (sent.length > 0 ? 'POST' : 'GET')).toUpperCase();
    if (path === 'graphql')
      graphql(call, args, body ? queryIn(body.text) : (fields.get('query')?.text ?? ''), fields.has('operationName'));
    else if (!isKnown(method)) reportUnknownValue(call, "The request's method");
    else if (method !== 'GET' && method !== 'HEAD' && !/^markdown(\/raw)?$/.test(path))
      change(call, args, method, path);
    return answer(call, args);
  },
};

/** In a typed field, `@name` stands for a file's content. */
function fieldsOf(call: Call, args: Arguments): Map<string, Stream> {
  const fields = new Map<string, Stream>();
  for (const { name, value } of args.given) {
    const [, key, text] = /^([^=]*)=?(.*)$/s.exec(value ?? '') ?? [];
    if (key === undefined || text === undefined || !/^(-f|-F|--(raw-)?field)$/.test(name)) continue;
    const isFile = (name === '-F' || name === '--field') && text.startsWith('@');
    fields.set(key, isFile ? readInput(call, text.slice(1)) : { text });
  }
  return fields;
}

function queryIn(body: string): string {
  try {
    return String(JSON.parse(body).query);
  } catch {
    return body.replace(/^\s*\{/, '');
  }
}

function change(call: Call, args: Arguments, method: string, path: string): void {
  const [, repository, rest = ''] = /^(?:repos\/([^/]+\/[^/]+)|projects\/[^/]+)\/?(.*)$/s.exec(path) ?? [];
  const target = targetOf(call, args, repository === undefined || /^[{:]/.test(repository) ? undefined : repository);
  const request = `Sends ${method} ${rest || path}`;
  const isConversation = CONVERSATION_PATH.test(rest) && !rest.includes('..') && !isWild(rest.split('/').at(-1) ?? '');
  if (MERGE_PATH.test(rest)) reportForge(call, 'merge', target, 'Merges a pull request or a branch');
  else if (isConversation && (method !== 'DELETE' || PART_OF_CONVERSATION.test(rest)))
    reportForge(call, 'forge-write', target, request);
  else if (RUN_PATH.test(rest)) reportService(call, `${call.name} run`, `${request} to ${target}.`);
  else reportIrreversible(call, `Sends ${method} ${path} to the API of ${usualHost(call)}, which may not be undone.`);
}

function graphql(call: Call, args: Arguments, document: string, choosesOperation: boolean): void {
  const code = document.replace(/"""[\s\S]*?"""|"(?:\\.|[^"\\])*"|#.*/g, ' ');
  // The server refuses a document with several operations unless one is chosen, so its start decides.
  const startsAsQuery = /^\s*(query\b|\{)/.test(code);
  if (!/\bmutation\b/.test(code) && (!isWild(document) || (startsAsQuery && !choosesOperation))) return;
  const names = topFields(code);
  if (names.length === 0 || isWild(code.replace(/\([^()]*\)/g, ''))) {
    reportUnknownValue(call, 'The GraphQL request');
    return;
  }
  for (const name of new Set(names)) {
    const what = `Runs the mutation ${name}`;
    if (MERGE_MUTATION.test(name)) reportForge(call, 'merge', targetOf(call, args), what);
    else if (CONVERSATION_MUTATION.test(name)) reportForge(call, 'forge-write', targetOf(call, args), what);
    else reportIrreversible(call, `${what}, which may not be undone.`);
  }
}

/** The fields just inside the outer braces, without their aliases. */
function topFields(code: string): string[] {
  const names: string[] = [];
  let braces = 0;
  let parentheses = 0;
  for (const [token] of code.matchAll(/[{}()]|\w+(?:\s*:)?/g)) {
    if (token === '(' || token === ')') parentheses += token === '(' ? 1 : -1;
    else if (parentheses > 0) continue;
    else if (token === '{' || token === '}') braces += token === '{' ? 1 : -1;
    else if (braces === 1 && !token.endsWith(':')) names.push(token);
  }
  return names;
}
