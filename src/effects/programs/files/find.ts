/** find, GNU's and BSD's. A plain listing has no effect, and costs no walk unless something uses what it prints. */

import { childOf, nameOf } from '../../../model/paths';
import { asLines, derived, joined } from '../../../shell/streams';
import { isKnown, isWild, SOME_PATH, type Stream, showText, UNKNOWN } from '../../../shell/text';
import type { Call } from '../../call';
import type { Programs } from '../program';
import { reportWild } from '../reports';
import { readInput } from '../roles';
import { removeIfEmpty } from './changing';
import { folderPart, isFolder } from './disk';
import { type Expression, evaluate, type FindAction, FindParser } from './find-expression';
import { type Candidate, findMatches, placeholderIn, type Selection } from './matches';

const PRINT: FindAction = { name: '-print', args: [] };
const LINE_ENDS: Record<string, string> = { '-print': '\n', '-print0': '\0' };

class Find {
  private readonly starts: string[] = [];
  private readonly parser: FindParser;
  private readonly expression: Expression;
  private readonly actions: FindAction[];
  private letters = '';

  constructor(private readonly call: Call) {
    const words = this.takeStarts();
    const dialect = this.letters.includes('E') ? 'extended' : call.scope.platform === 'darwin' ? undefined : 'emacs';
    this.parser = new FindParser(call, words, dialect);
    const expression = this.parser.parse();
    const printsAnyway = this.parser.actions.every(({ name }) => name === '-prune' || name === '-quit');
    this.expression = printsAnyway ? { operator: 'and', parts: [expression, { action: PRINT }] } : expression;
    this.actions = printsAnyway ? [...this.parser.actions, PRINT] : this.parser.actions;
    const list = this.parser.settings.get('-files0-from');
    if (list !== undefined) this.starts.push(...readInput(call, list).text.split('\0').filter(Boolean));
    else if (this.starts.length === 0) this.starts.push('.');
  }

  /** Returns the words of the expression. */
  private takeStarts(): string[] {
    const { args } = this.call;
    let at = 0;
    for (; /^-([HLPEXdsx]+|O\d+|[Df]|-)$/.test(args[at] ?? ''); at++) {
      if (args[at] === '-f') this.starts.push(args[++at] ?? '.');
      else if (args[at] === '-D') at++;
      else this.letters += args[at];
    }
    for (; at < args.length && !/^(-.|[(!]$)/s.test(args[at] as string); at++) this.starts.push(args[at] as string);
    return args.slice(at);
  }

  run(): Stream {
    const { call } = this;
    if (this.starts.some((start) => isWild(start.charAt(0)))) reportWild(call);
    for (const word of this.parser.unlisted) {
      if (isWild(word)) reportWild(call);
      // A stray word, such as from an unquoted pattern, only makes find fail.
      else if (word.startsWith('-')) call.unknown(`Scopegate does not know find ${showText(word)}.`, [word]);
    }
    const printed = this.actions.flatMap((action) => this.perform(action) ?? []);
    return someOf(printed);
  }

  private perform(action: FindAction): Stream | undefined {
    const { name, args } = action;
    const end = LINE_ENDS[name] ?? (name === '-printf' && args[0] === '%p\\n' ? '\n' : undefined);
    const names = (): string[] => this.starts.flatMap((start) => this.matches(action, start)).map(({ path }) => path);
    if (end !== undefined) return derived([], () => asLines(names(), end), true);
    if (name === '-printf' || name === '-ls') return { text: UNKNOWN };
    if (name.startsWith('-f')) this.call.write(args[0] ?? '', { content: { text: UNKNOWN } });
    else if (name === '-delete') for (const start of this.starts) this.delete(action, start);
    else if (name !== '-prune' && name !== '-quit') return this.execute(action);
    return undefined;
  }

  private selection(action: FindAction): Selection {
    const { settings } = this.parser;
    const limit = (name: string, otherwise: number): number =>
      /^\d+$/.test(settings.get(name) ?? '') ? Number(settings.get(name)) : otherwise;
    // Visiting a folder's content first, as -delete does, leaves -prune nothing to skip.
    const isDepthFirst =
      this.letters.includes('d') ||
      settings.has('-depth') ||
      settings.has('-d') ||
      this.actions.some(({ name }) => name === '-delete');
    const links = settings.has('-follow') ? 'L' : this.letters.replace(/[^HLP]/g, '').at(-1);
    return {
      minDepth: limit('-mindepth', 0),
      maxDepth: limit('-maxdepth', Infinity),
      follows: links === 'L' ? 'all' : links === 'H' ? 'start' : 'none',
      test: (candidate) => {
        const result = { matches: false, prunes: false };
        evaluate(this.expression, candidate, (reached, isSure) => {
          result.matches ||= reached === action;
          result.prunes ||= reached.name === '-prune' && isSure && !isDepthFirst;
        });
        return result;
      },
    };
  }

  private matches(action: FindAction, start: string): Candidate[] {
    return findMatches(this.call, start, this.selection(action));
  }

  private delete(action: FindAction, start: string): void {
    const { call } = this;
    const { minDepth, maxDepth, follows } = this.selection(action);
    let takesAll = false;
    evaluate(this.expression, { path: UNKNOWN }, (reached, isSure) => {
      takesAll ||= reached === action && isSure && maxDepth === Infinity && follows === 'none';
    });
    if (takesAll && minDepth === 0) call.remove(start, { recursive: true });
    else if (takesAll && isFolder(call, start))
      call.remove(childOf(start, SOME_PATH), { recursive: true, swept: true });
    else {
      for (const { path, type } of this.matches(action, start).toReversed()) {
        if (type === 'folder') removeIfEmpty(call, path);
        else call.remove(path, { recursive: !isKnown(path), swept: path !== start });
      }
    }
  }

  private execute(action: FindAction): Stream {
    const found = this.starts.flatMap((start) => this.matches(action, start));
    const paths = (found.length > 0 ? found : this.starts.map(placeholderIn)).map(({ path }) => path);
    const { args, name, isBatch } = action;
    const filled = (words: string[]): string[] =>
      args.flatMap((arg) => (arg.includes('{}') ? words.map((word) => arg.split('{}').join(word)) : [arg]));
    const runBeside = (path: string): Stream => {
      const folder = path.endsWith(SOME_PATH) ? path : folderPart(path);
      return this.call.in(folder).run(filled([`./${nameOf(path)}`]));
    };
    if (name.endsWith('dir')) return someOf(paths.map(runBeside));
    return someOf(isBatch ? [this.call.run(filled(paths))] : paths.map((path) => this.call.run(filled([path]))));
  }
}

/** What some of the runs print. */
export function someOf(printed: Stream[]): Stream {
  return derived(printed, () => joined(printed).text, true);
}

export const FINDS: Programs = { 'find gfind bfs': (call) => new Find(call).run() };
