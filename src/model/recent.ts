/** A cache that forgets what was used longest ago, so that one-off commands never push out a project's scripts. */
export class Recent<Value> {
  private readonly values = new Map<string, Value>();

  constructor(private readonly capacity: number) {}

  get(key: string, make: () => Value): Value {
    const { values } = this;
    const value = values.has(key) ? (values.get(key) as Value) : make();
    values.delete(key);
    values.set(key, value);
    if (values.size > this.capacity) values.delete(values.keys().next().value as string);
    return value;
  }
}
