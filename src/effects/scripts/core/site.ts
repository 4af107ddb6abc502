import type { Reader } from './reader';
import { DATA, join, joinAll, type List, type Value } from './value';
import type { World } from './world';

export interface Given {
  args: Value[];
  /** What any further argument may be, after spreading a list whose length is not known. */
  more?: Value;
  named?: Map<string, Value>;
  /** What any named argument may be, likewise. */
  moreNamed?: Value;
}

/** One call of a library function, as its model sees it. */
export class Site {
  private readonly taken = new Set<Value>();

  constructor(
    readonly reader: Reader,
    readonly name: string,
    readonly self: Value,
    readonly given: Given,
  ) {}

  get world(): World {
    return this.reader.world;
  }

  /** The number of positional arguments, if it is known. */
  get count(): number | undefined {
    return this.given.more?.length ? undefined : this.given.args.length;
  }

  /** The argument at a position or under one of its names. Empty if it is not given. */
  arg(position: number, ...names: string[]): Value {
    const value = this.given.args[position];
    if (value) return this.take(value.length > 0 ? value : DATA);
    return join(this.take(this.given.more ?? []), this.option(...names));
  }

  /** Like `arg`, for one that is not to count as looked at. */
  peek(position: number): Value {
    return this.given.args[position] ?? this.given.more ?? [];
  }

  option(...names: string[]): Value {
    if (names.length === 0) return [];
    const value = names.map((name) => this.given.named?.get(name)).find((found) => found !== undefined);
    return this.take(value ?? this.given.moreNamed ?? []);
  }

  /** The positional arguments from a position on. */
  from(position: number): List {
    const items = this.given.args.slice(position).map((value) => this.take(value));
    return this.reader.variables.list(items, this.take(this.given.more ?? []));
  }

  /** Takes the remaining arguments as looked at, and returns plain data that may show them and the method's object. */
  shown(): Value {
    const values = this.untaken().map((value) => this.take(value));
    return this.reader.escapes.look(joinAll([this.self, ...values]));
  }

  /** For a function that does nothing with its arguments, whatever they are. */
  ignore(result: Value): Value {
    for (const value of this.untaken()) this.take(value);
    return result;
  }

  untaken(): Value[] {
    const { args, more = [], named, moreNamed = [] } = this.given;
    return [...args, more, ...(named?.values() ?? []), moreNamed].filter((value) => !this.taken.has(value));
  }

  list(items: Value[], rest: Value = []): Value {
    return [this.reader.variables.list(items, rest)];
  }

  elements(value: Value): Value {
    return this.reader.members.elements(value);
  }

  private take(value: Value): Value {
    this.taken.add(value);
    return value;
  }
}
