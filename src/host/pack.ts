import { constants, deflateSync } from 'node:zlib';
import type { Packed } from '../model/packed';

export function pack<Value>(value: Value): Packed<Value> {
  // The editor would hand a Buffer to the panel as a list of numbers.
  return new Uint8Array(deflateSync(JSON.stringify({ value }), { level: constants.Z_BEST_SPEED }));
}
