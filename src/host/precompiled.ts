/** Loads a bundle with the bytecode that V8 made of it in earlier runs. Node 20 has no such cache of its own. */
import { isAscii } from 'node:buffer';
import { closeSync, openSync, readFileSync, readSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { Script } from 'node:vm';
import { attempt } from './errors';

/** V8 compiles a function when it is first called, so the first runs each add to what is kept. */
const LEARNING_RUNS = 12;

/** The bytecode lies beside the bundle, so only whoever can change the one can change the other. */
export function loadPrecompiled<Exports>(bundle: string): Exports {
  const cache = `${bundle}.cache`;
  const { ctimeMs, size } = statSync(bundle);
  // V8 checks its own version, but of the source only the length.
  const stamp = Buffer.from(`${ctimeMs}\n`);
  const stored = attempt(() => readFileSync(cache));
  const cachedData = stored?.subarray(0, stamp.length).equals(stamp) ? stored.subarray(stamp.length + 1) : undefined;
  const script = new Script(asFunction(bundle, size), { filename: bundle, cachedData });
  const runs = cachedData && !script.cachedDataRejected ? (stored?.[stamp.length] ?? 0) : 0;
  if (runs < LEARNING_RUNS) {
    process.once('exit', () =>
      attempt(() => {
        const content = Buffer.concat([stamp, Buffer.of(runs + 1), script.createCachedData()]);
        writeFileSync(`${cache}.${process.pid}`, content, { mode: 0o600 });
        renameSync(`${cache}.${process.pid}`, cache);
      }),
    );
  }
  const module = { exports: {} as Exports };
  script.runInThisContext()(module, requireFor(bundle), bundle, dirname(bundle));
  return module.exports;
}

/** Each of a bundle's files asks again, and the editor makes every such call slow. */
function requireFor(bundle: string): (name: string) => unknown {
  const load = createRequire(bundle);
  const loaded = new Map<string, unknown>();
  return (name) => loaded.get(name) ?? loaded.set(name, load(name)).get(name);
}

/** Copying megabytes of text, or decoding them as UTF-8, takes longer than a verdict. */
function asFunction(bundle: string, size: number): string {
  const [head, tail] = ['(function (module, require, __filename, __dirname) {', '\n})'];
  const bytes = Buffer.allocUnsafe(head.length + size + tail.length);
  const descriptor = openSync(bundle, 'r');
  readSync(descriptor, bytes, bytes.write(head), size, 0);
  closeSync(descriptor);
  bytes.write(tail, head.length + size);
  return bytes.toString(isAscii(bytes) ? 'latin1' : 'utf8');
}
