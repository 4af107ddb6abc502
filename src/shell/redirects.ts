/** Redirections: the files that they open, and where a command's output ends up. */
import type { Redirect, Redirection } from 'unbash';
import type { Context } from './context';
import type { Expander } from './expander';
import { outputOf } from './output';
import { endsOf, mapOutcome, type Outcome, print, type State } from './state';
import { derived } from './streams';
import { ANY_TEXT, NOTHING, SECRET, type Stream, TOKEN } from './text';

type Sink = (content: Stream) => void;

export interface Descriptors {
  stdin: Stream;
  /** Files that take the standard output. Undefined if it goes where it went before. */
  stdout?: Sink[];
  /** Every file opened for writing. */
  opened: Sink[];
  /** Another descriptor was joined to the output. */
  mixed: boolean;
}

export function openRedirects(redirects: readonly Redirection[], expander: Expander): Descriptors {
  const descriptors: Descriptors = { stdin: expander.context.stdin, opened: [], mixed: false };
  for (const redirect of redirects) {
    const { descriptor, operator } = redirect;
    if (descriptor?.type === 'FileDescriptorVariable') expander.set(descriptor.name, { values: [TOKEN] });
    const byDefault = operator.startsWith('<') ? 0 : 1;
    const number = descriptor ? (descriptor.type === 'FileDescriptor' ? descriptor.value : -1) : byDefault;
    if (redirect.type === 'Redirect') openFile(redirect, number, descriptors, expander);
    else {
      const document = inlineDocument(redirect, expander);
      if (number === 0) descriptors.stdin = document;
    }
  }
  return descriptors;
}

function inlineDocument(redirect: Exclude<Redirection, Redirect>, expander: Expander): Stream {
  const start = expander.flows.length;
  const line = redirect.type === 'HereString' && redirect.target ? expander.value(redirect.target) : undefined;
  const text = redirect.type === 'HereDoc' ? expander.hereDocument(redirect) : `${line?.values[0] ?? ''}\n`;
  if (text.includes(SECRET)) expander.context.system.report({ kind: 'reveal', what: 'Prints a credential.' });
  return derived(expander.flows.slice(start), () => text, line?.someLines);
}

function openFile({ operator, target }: Redirect, number: number, descriptors: Descriptors, expander: Expander): void {
  const { system, zsh } = expander.context;
  for (const word of target ? expander.fields(target) : []) {
    const { cwd } = expander.state;
    if (operator.endsWith('&') && /^(\d+-?|-)$/.test(word.replace(TOKEN, '9'))) {
      if (number === 0) descriptors.stdin = ANY_TEXT;
      else if (number === 1) descriptors.stdout = word === '1' ? descriptors.stdout : [];
      else descriptors.mixed ||= word === '1';
      continue;
    }
    if (operator.startsWith('<')) {
      const content = system.read(word, cwd);
      if (number === 0) descriptors.stdin = content;
      if (operator !== '<>') continue;
    }
    const sink = system.open(word, cwd, operator.endsWith('>>') || operator === '<>');
    descriptors.opened.push(sink);
    descriptors.mixed ||= operator.includes('&');
    // zsh writes to each of several files; bash only to the last.
    if (number === 1) descriptors.stdout = zsh ? [...(descriptors.stdout ?? []), sink] : [sink];
  }
}

/** Runs `work` with its input and output redirected. */
export function redirected(
  { stdin, stdout, opened, mixed }: Descriptors,
  state: State,
  context: Context,
  work: (state: State, context: Context) => Outcome,
): Outcome {
  const inner = stdin === context.stdin ? context : { ...context, stdin };
  if (!stdout) {
    const outcome = work(state, inner);
    for (const sink of opened) sink(ANY_TEXT);
    return mixed ? mapOutcome(outcome, (end) => print(end, ANY_TEXT)) : outcome;
  }
  const outcome = work({ ...state, printed: [] }, inner);
  const ends = endsOf(outcome);
  const output = ends.length > 0 ? outputOf(ends) : ANY_TEXT;
  const content = mixed && output !== NOTHING ? derived([output]) : output;
  for (const sink of opened) sink(stdout.includes(sink) ? content : ANY_TEXT);
  return mapOutcome(outcome, (end) => ({ ...end, printed: state.printed }));
}
