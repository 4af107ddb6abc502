import { constants, deflateSync } from 'node:zlib';
import type { Packed } from '../model/packed';

/** In bytes. Inflating every small answer would delay the panel's first paint. */
const LONGEST_PLAIN = 256_000;

export function pack<Value>(value: Value): Packed<Value> {
  const json = new TextEncoder().encode(JSON.stringify({ value }));
  if (json.length <= LONGEST_PLAIN) return json;
  // The editor would hand a Buffer to the panel as a list of numbers.
  return new Uint8Array(deflateSync(json, { level: constants.Z_BEST_SPEED }));
}
