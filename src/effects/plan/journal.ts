/** A map whose recent changes can be looked back on. It shares what it starts from until its first change. */
import { TooLarge } from '../../model/limits';

export interface Change<Value> {
  key: string;
  before: Value | undefined;
}

/** Entries looked at, in all, for one action. */
const MOST_WORK = 10_000_000;

export class Journal<Value> {
  private own?: Map<string, Value>;
  private readonly changes: (Change<Value> & { time: number })[] = [];
  private work = 0;

  constructor(
    private readonly clock: () => number,
    private readonly start: ReadonlyMap<string, Value> = new Map(),
  ) {}

  get now(): ReadonlyMap<string, Value> {
    return this.own ?? this.start;
  }

  get(key: string): Value | undefined {
    return this.now.get(key);
  }

  set(key: string, value: Value | undefined): void {
    this.changes.push({ key, before: this.get(key), time: this.clock() });
    this.revise(key, value);
  }

  /** Changes an entry without that counting as a change. */
  revise(key: string, value: Value | undefined): void {
    this.own ??= new Map(this.start);
    if (value === undefined) this.own.delete(key);
    else this.own.set(key, value);
  }

  startingWith(prefix: string): [string, Value][] {
    this.charge(this.now.size);
    const found: [string, Value][] = [];
    for (const entry of this.now) if (entry[0].startsWith(prefix)) found.push(entry);
    return found;
  }

  /** Each entry that differs from what it was at `time`. */
  since(time: number): Change<Value>[] {
    const first = this.changes.findLastIndex((change) => change.time <= time) + 1;
    this.charge(this.changes.length - first);
    const earliest = new Map(
      this.changes
        .slice(first)
        .reverse()
        .map((change) => [change.key, change]),
    );
    return [...earliest.values()].filter(({ key, before }) => before !== this.get(key));
  }

  private charge(entries: number): void {
    this.work += entries;
    if (this.work > MOST_WORK) throw new TooLarge('it changes too many files');
  }
}
