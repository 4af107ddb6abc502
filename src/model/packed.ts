/** JSON as bytes. Whoever only passes it on spends no time on its size. */
export type Packed<Value> = Uint8Array & { readonly packs?: Value };

export function pack<Value>(value: Value): Packed<Value> {
  return new TextEncoder().encode(JSON.stringify({ value }));
}

export function unpacked<Value>(given: Value | Packed<Value>): Value {
  return given instanceof Uint8Array ? JSON.parse(new TextDecoder().decode(given)).value : given;
}
