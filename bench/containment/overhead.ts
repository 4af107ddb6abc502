import { confined } from './arms';
import { bash, start } from './shell';

/** The first dozen runs save V8's compiled code. */
const WARM_UP = 15;
const TIMED = 40;

/** What confinement adds to `bash -c true`, beside the start of Node as a measure of the machine. */
export async function timeOverhead(name: string): Promise<{ name: string; added: number[]; node: number[] }> {
  const [added, node]: number[][] = [[], []];
  for (let round = 0; round < WARM_UP + TIMED; round++) {
    const [plain, inside] = [await bash('true'), await confined('true')];
    if (inside.code !== 0) throw new Error(inside.stderr);
    added.push(inside.milliseconds - plain.milliseconds);
    node.push((await start(['node', '-e', '0'])).milliseconds);
  }
  return { name, added: added.slice(WARM_UP), node: node.slice(WARM_UP) };
}
