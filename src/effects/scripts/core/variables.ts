/** Variables, and what branches, loops and callbacks do to what is known of them. */
import { TooLarge } from '../../../model/limits';
import {
  type Atom,
  DATA,
  data,
  isOfType,
  join,
  keyOf,
  type List,
  type Module,
  NUMBER,
  type Struct,
  sourcesOf,
  type Value,
} from './value';

/** A variable or a field. */
export interface Cell {
  value: Value;
  /** Every value that it has had. */
  ever: Value;
  born: number;
  changed: number;
  /** A callback assigns it, so no assignment is sure to be the last. */
  shared?: boolean;
}

export interface Scope {
  cells: Map<string, Cell>;
  parent?: Scope;
  module: Module;
  /** Every assignment is its own, and functions made in it do not see it. */
  isNamespace?: boolean;
}

/** Code that runs at a time that is not known, such as a callback. */
export interface Deferral {
  /** When it was handed over. */
  since: number;
  /** When this run of it began. */
  started: number;
}

/** For each cell that a region assigned: its value before, and all that it has been since. */
type Journal = Map<Cell, { before: Value; during: Value }>;

const MAX_PASSES = 12;
const MAX_STEPS = 400_000;
const SHAPE_DEPTH = 3;

export class Variables {
  private clock = 0;
  steps = 0;
  private readonly journals: Journal[] = [];
  private readonly shapes = new Map<unknown, number>();
  private jumps = 0;
  /** How many of the regions that are open may not run. */
  private doubts = 0;
  private stretch = 0;
  deferral?: Deferral;

  /** True if the code that is being read is sure to run, and only once. */
  get isCertain(): boolean {
    return this.doubts === 0 && this.jumps === 0 && !this.deferral;
  }

  now(): number {
    return ++this.clock;
  }

  spend(steps: number): void {
    this.steps += steps;
    if (this.steps > MAX_STEPS) throw new TooLarge('the script takes too long to follow');
  }

  cell(value: Value = [], born = this.now()): Cell {
    return { value, ever: value, born, changed: born };
  }

  list(items: Value[], rest: Value = []): List {
    this.spend(items.length);
    return { kind: 'list', items, rest: this.cell(rest), stretch: this.stretch };
  }

  struct(role: Struct['role'], fields: Iterable<[string, Value]> = [], parents: Struct[] = []): Struct {
    const cells = new Map([...fields].map(([key, value]) => [key, this.cell(value)]));
    return { kind: 'struct', role, fields: cells, rest: this.cell(), parents };
  }

  get(cell: Cell): Value {
    const { deferral } = this;
    const isStale = deferral && cell.born < deferral.started && cell.changed > deferral.since;
    return isStale ? cell.ever : cell.value;
  }

  set(cell: Cell, value: Value): void {
    this.spend(value.length + cell.ever.length);
    const before = cell.value;
    const isOuter = this.deferral !== undefined && cell.born < this.deferral.started;
    if (isOuter) cell.shared = true;
    // A callback may run again and again, on values that are yet to be assigned.
    const added = isOuter ? join(value, isOfType(value, 'number') ? NUMBER : DATA) : value;
    cell.value = cell.shared ? join(before, added) : added;
    cell.ever = join(cell.ever, cell.value);
    cell.changed = this.now();
    this.record(cell, before, cell.value);
  }

  add(cell: Cell, value: Value): void {
    this.set(cell, join(cell.value, value));
  }

  append(list: List, value: Value): void {
    if (list.stretch === this.stretch && list.rest.value.length === 0) list.items = [...list.items, value];
    else this.add(list.rest, value);
  }

  /** Forgets the order and number of a list's elements. */
  loosen(list: List, added: Value = []): void {
    const { items } = list;
    list.items = [];
    this.add(list.rest, join(added, items.flat()));
  }

  /** Control leaves a region, perhaps only in one of its branches. */
  jumped(): void {
    this.jumps++;
  }

  /** Runs code that may not run at all, or only in part. Afterwards a cell may hold anything that it held meanwhile. */
  perhaps<T>(body: () => T): T {
    return this.region(true, body).result;
  }

  /** Runs a function's body, which is sure to run to its end unless it jumps on the way. */
  surely(body: () => void): void {
    const { jumps } = this;
    this.region(false, body);
    this.jumps = jumps;
  }

  /** Runs a loop's body until another pass could show nothing new. What keeps changing becomes unknown. */
  repeat(body: () => void): void {
    for (let pass = 0; pass < MAX_PASSES; pass++) {
      const start = this.now();
      let isSettled = true;
      for (const [cell, { before }] of this.region(true, body).journal) {
        if (cell.born < start && this.grew(cell, before, pass > 0 ? start : undefined)) isSettled = false;
      }
      if (isSettled) return;
    }
    throw new TooLarge('a loop in the script does not settle');
  }

  private region<T>(isDoubtful: boolean, body: () => T): { result: T; journal: Journal } {
    const journal: Journal = new Map();
    const { jumps, stretch, doubts } = this;
    this.journals.push(journal);
    this.stretch = this.now();
    if (isDoubtful) this.doubts++;
    try {
      return { result: body(), journal };
    } finally {
      this.journals.pop();
      this.doubts = doubts;
      this.stretch = isDoubtful && this.jumps > jumps ? this.now() : stretch;
      for (const [cell, { before, during }] of journal) {
        if (isDoubtful || this.jumps > jumps) cell.value = join(before, during);
        this.record(cell, before, during);
      }
    }
  }

  private record(cell: Cell, before: Value, value: Value): void {
    const journal = this.journals.at(-1);
    const entry = journal?.get(cell);
    this.spend(1 + (entry?.during.length ?? 0));
    journal?.set(cell, { before: entry?.before ?? before, during: join(entry?.during ?? [], value) });
  }

  /** True if the cell holds something unlike all that it held before. With `widenSince`, what is new is made vague. */
  private grew(cell: Cell, before: Value, widenSince: number | undefined): boolean {
    if (cell.value === before) return false;
    const old = new Set(before);
    const shapes = new Set(before.map((atom) => this.shapeOf(atom, SHAPE_DEPTH)));
    const isNew = (atom: Atom): boolean => !old.has(atom) && !shapes.has(this.shapeOf(atom, SHAPE_DEPTH));
    if (widenSince !== undefined) {
      cell.value = join(
        before,
        cell.value.flatMap((atom) => (isNew(atom) ? this.widen(atom, widenSince, SHAPE_DEPTH) : [atom])),
      );
      cell.ever = join(cell.ever, cell.value);
    }
    return cell.value.some(isNew);
  }

  private widen(atom: Atom, since: number, depth: number): Value {
    if (atom.kind === 'text') return atom.type === 'number' ? NUMBER : data(atom.sources);
    if ((atom.kind !== 'list' && atom.kind !== 'struct') || atom.rest.born < since || depth === 0) return [atom];
    if (atom.kind === 'list') this.loosen(atom);
    for (const cell of [atom.rest, ...(atom.kind === 'struct' ? atom.fields.values() : [])]) {
      const widened = cell.value.flatMap((inner) => this.widen(inner, since, depth - 1));
      cell.value = join(widened, data(sourcesOf(widened)));
    }
    return [atom];
  }

  /** Equal for values that would do the same, though each pass of a loop makes its own. */
  private shapeOf(atom: Atom, depth: number): number {
    this.spend(1);
    const description = this.describe(atom, depth);
    const known = this.shapes.get(description);
    return known ?? this.shapes.set(description, this.shapes.size).size - 1;
  }

  private describe(atom: Atom, depth: number): unknown {
    if (atom.kind === 'text') return keyOf(atom);
    if (atom.kind === 'closure') return atom.node;
    if (depth === 0) return atom.kind;
    const shape = (value: Value = []): string =>
      value.length === 1
        ? String(this.shapeOf(value[0] as Atom, depth - 1))
        : [...new Set(value.map((inner) => this.shapeOf(inner, depth - 1)))].sort((a, b) => a - b).join('|');
    if (atom.kind === 'builtin') return `${atom.name}(${shape(atom.self)})`;
    const parts =
      atom.kind === 'list'
        ? atom.items.map(shape)
        : [...atom.fields].map(([key, cell]) => `${key}:${shape(cell.value)}`);
    return `[${parts.join()};${shape(atom.rest.value)}]`;
  }
}
