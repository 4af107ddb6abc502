/** Follows what just would run. */
import { LIMITS, TooLarge } from '../../../model/limits';
import { parentOf, withHome } from '../../../model/paths';
import { isKnown, quote, UNKNOWN } from '../../../shell/text';
import type { Call } from '../../call';
import { type Justfile, parseJustfile, type Recipe, tokensOf } from './justfile';
import { fileIn, readTasks } from './manifest';
import { environmentValue, inTask, isNamed, printed, runBody, type Variables } from './task';

export const JUSTFILES = ['justfile', 'Justfile', '.justfile', 'JUSTFILE'];

const SYSTEMS = { linux: /\b(linux|unix)\b/, darwin: /\b(macos|unix)\b/, win32: /\bwindows\b/ };

/** A justfile with all that it imports. */
export class Just {
  private readonly sources = new Map<string, Justfile>();
  private readonly values: Map<string, string>;
  private readonly done = new Set<string>();
  private readonly call: Call;
  private depth = 0;

  /** `invoked` is the call of just itself, and `folder` the one that recipes run in. */
  constructor(
    private readonly invoked: Call,
    private readonly file: string,
    overrides: Variables,
    folder = parentOf(file),
  ) {
    this.values = new Map(Object.entries(overrides));
    this.load(file);
    this.call = invoked
      .in(folder)
      .in(this.find((source) => source.settings.get('working-directory'))?.slice(1, -1) ?? '.');
  }

  /** `words` are recipes, each followed by its arguments. */
  run(words: string[]): void {
    // Every variable is evaluated first, backticks included.
    for (const [file, { variables }] of this.sources) {
      this.call.inside({ name: 'justfile', file }, (inner) => {
        for (const name of variables.keys()) this.variable(inner, name);
        return undefined;
      });
    }
    const recipes = this.sources.get(this.file)?.recipes ?? [];
    const byDefault = recipes.find(({ attributes }) => /\bdefault\b/.test(attributes)) ?? recipes[0];
    const rest = words.length > 0 || !byDefault ? [...words] : [byDefault.name];
    while (rest.length > 0) this.take(rest);
  }

  private load(file: string): void {
    const source = this.sources.has(file) ? undefined : readTasks(this.invoked, file, parseJustfile);
    if (source === undefined) return;
    this.sources.set(file, source);
    for (const word of source.imports) {
      const path = this.invoked.in(parentOf(file)).resolve(withHome(word, this.invoked.scope.home));
      if (path !== undefined && this.invoked.facts.entry(path)) this.load(path);
    }
  }

  private find<T>(pick: (source: Justfile) => T | undefined): T | undefined {
    return [...this.sources.values()].map(pick).find((found) => found !== undefined);
  }

  /** Runs the recipe at the front of `words`, and removes it and its arguments. */
  private take(words: string[]): void {
    const [first = '', ...path] = (words.shift() ?? '').split('::');
    if (!isNamed(this.call, first)) return;
    const name = this.find(({ aliases }) => aliases.get(first)) ?? first;
    if (this.find(({ modules }) => modules.has(name) || undefined)) {
      const given = this.find(({ modules }) => modules.get(name));
      const candidates = given?.endsWith('just')
        ? [given]
        : [`${name}.just`, ...['mod.just', ...JUSTFILES].map((each) => `${given ?? name}/${each}`), given ?? name];
      const file = this.call.resolve(fileIn(this.call, parentOf(this.file), candidates) ?? UNKNOWN);
      if (file !== undefined) new Just(this.invoked, file, {}).run([...path, ...words.splice(0)]);
      return;
    }
    const { platform } = this.call.scope;
    for (const [file, { recipes }] of this.sources) {
      const suits = ({ attributes }: Recipe): boolean =>
        SYSTEMS[platform].test(attributes) || !/[[,]\s*(linux|unix|macos|windows)\b/.test(attributes);
      const recipe = recipes.findLast((each) => each.name === name && suits(each));
      if (recipe === undefined) continue;
      this.recipe(
        file,
        recipe,
        words.splice(0, recipe.parameters.at(-1)?.variadic ? words.length : recipe.parameters.length),
      );
      return;
    }
  }

  private recipe(file: string, recipe: Recipe, args: string[]): void {
    const key = JSON.stringify([recipe.name, args]);
    if (this.done.has(key)) return;
    if (this.done.size > LIMITS.nesting) throw new TooLarge('the justfile runs too many recipes');
    this.done.add(key);
    const own = /working-directory\W+['"]([^'"]*)/.exec(recipe.attributes)?.[1] ?? '.';
    const start = recipe.attributes.includes('no-cd') ? this.invoked : this.call;
    const locals = new Map<string, string>();
    recipe.parameters.forEach(({ name, fallback = "''", variadic }, at) => {
      locals.set(
        name,
        at < args.length
          ? args.slice(at, variadic ? undefined : at + 1).join(' ')
          : this.evaluate(start, tokensOf(fallback), locals),
      );
    });
    for (const [name = '', ...expressions] of recipe.dependencies.filter(([each]) => /^\w/.test(each ?? ''))) {
      this.take([name, ...expressions.map((text) => this.evaluate(start, tokensOf(text), locals))]);
    }
    inTask(
      start,
      { file, kind: 'recipe', name: recipe.name },
      (call) => {
        const indent = /^\s*/.exec(recipe.body[0] ?? '')?.[0].length;
        const text = recipe.body
          .map((line) => line.slice(indent))
          .join('\n')
          .replace(/\{\{\{\{|\{\{(.*?)\}\}/g, (_, inner?: string) =>
            inner === undefined ? '{{' : this.evaluate(call, tokensOf(inner), locals),
          );
        const env = this.environment(call, recipe, locals);
        if (text.startsWith('#!') || /\bscript\b/.test(recipe.attributes)) return runBody(call, text, args, env);
        for (const line of text.split(/(?<!\\)\n/)) call.shell(line.replace(/^[@-]+/, ''), { args, env });
        return undefined;
      },
      own,
    );
  }

  private environment(call: Call, recipe: Recipe, locals: Map<string, string>): Variables {
    const all = this.find(({ settings }) => settings.get('export')) === 'true';
    const names = [
      ...[...this.sources.values()].flatMap((source) => (all ? [...source.variables.keys()] : source.exported)),
      ...recipe.parameters.filter(({ exported }) => all || exported).map(({ name }) => name),
    ];
    return Object.fromEntries(names.map((name) => [name, locals.get(name) ?? this.variable(call, name)]));
  }

  private variable(call: Call, name: string): string {
    const expression = this.find(({ variables }) => variables.get(name));
    if (!this.values.has(name) && expression !== undefined) {
      this.values.set(name, UNKNOWN);
      this.values.set(name, this.evaluate(call, tokensOf(expression), new Map()));
    }
    return this.values.get(name) ?? UNKNOWN;
  }

  /** Takes an expression from the front of `tokens`. */
  private evaluate(call: Call, tokens: string[], locals: Map<string, string>): string {
    if (++this.depth > LIMITS.nesting) throw new TooLarge('an expression of the justfile is nested too deeply');
    let value = tokens[0] === '/' ? '' : this.term(call, tokens, locals);
    while (tokens[0] === '+' || tokens[0] === '/')
      value += (tokens.shift() === '/' ? '/' : '') + this.term(call, tokens, locals);
    if (value.length > LIMITS.textLength) throw new TooLarge('a value of the justfile is too long');
    this.depth--;
    return value;
  }

  private term(call: Call, tokens: string[], locals: Map<string, string>): string {
    const token = tokens.shift() ?? '';
    /** The next expression, and the mark that ends it. */
    const closed = (): [string, string | undefined] => [this.evaluate(call, tokens, locals), tokens.shift()];
    const quoted = /^('''|"""|```|['"`])(.*)\1$/s.exec(token)?.[2];
    if (quoted !== undefined)
      return token.startsWith('`')
        ? printed(call.shell(quoted))
        : token.startsWith('"')
          ? quoted.replace(/\\(["\\])/g, '$1')
          : quoted;
    if (token === '(' || token === '{') return closed()[0];
    if (token === 'if') {
      const [[left, operator], [right], [yes]] = [closed(), closed(), closed()];
      const no = tokens.shift() === 'else' ? this.evaluate(call, tokens, locals) : UNKNOWN;
      if (!isKnown(left + right) || !/^[=!]=$/.test(operator ?? '')) return UNKNOWN;
      return (left === right) === (operator === '==') ? yes : no;
    }
    if (tokens[0] !== '(') return locals.get(token) ?? this.variable(call, token);
    const args: string[] = [];
    for (let mark = tokens.shift(); mark === '(' || mark === ','; mark = tokens.shift()) {
      if (tokens.at(0) !== ')') args.push(this.evaluate(call, tokens, locals));
    }
    return this.apply(call, token.replace(/_dir$/, '_directory'), args);
  }

  private apply(call: Call, name: string, args: string[]): string {
    const [first = '', second] = args;
    if (/^env(_var(_or_default)?)?$/.test(name)) return environmentValue(call, first) ?? second ?? UNKNOWN;
    if (/^(justfile|source)_directory$/.test(name)) return parentOf(this.file);
    if (name === 'shell') return printed(call.shell(first, { args: args.slice(1) }));
    const simple = new Map([
      ['justfile', this.file],
      ['just_executable', 'just'],
      ['home_directory', call.scope.home],
      ['invocation_directory', this.invoked.cwd],
      ['quote', quote(first)],
      ['join', args.join('/')],
      ['trim', first.trim()],
    ]);
    return simple.get(name) ?? UNKNOWN;
  }
}
