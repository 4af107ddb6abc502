/** JSON as bytes, deflated if it is long. Whoever only passes it on spends little time or memory on its size. */
export type Packed<Value> = Uint8Array<ArrayBuffer> & { readonly packs?: Value };

/** No deflated stream starts with it. */
const OPENING_BRACE = 0x7b;

export async function unpacked<Value>(given: Value | Packed<Value>): Promise<Value> {
  if (!(given instanceof Uint8Array)) return given;
  if (given[0] === OPENING_BRACE) return JSON.parse(new TextDecoder().decode(given)).value;
  const text = new Blob([given as Packed<Value>]).stream().pipeThrough(new DecompressionStream('deflate'));
  return (await new Response(text).json()).value;
}
