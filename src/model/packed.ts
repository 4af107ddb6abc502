/** JSON as deflated bytes. Whoever only passes it on spends neither time nor memory on its size. */
export type Packed<Value> = Uint8Array<ArrayBuffer> & { readonly packs?: Value };

export async function unpacked<Value>(given: Value | Packed<Value>): Promise<Value> {
  if (!(given instanceof Uint8Array)) return given;
  const text = new Blob([given as Packed<Value>]).stream().pipeThrough(new DecompressionStream('deflate'));
  return (await new Response(text).json()).value;
}
