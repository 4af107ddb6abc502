/** Loads a bundle with the bytecode that V8 made of it in earlier runs. Node 20 has no such cache of its own. */
import { isAscii } from 'node:buffer';
import { readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { Script } from 'node:vm';

/** V8 compiles a function when it is first called, so the first runs each add to what is kept. */
const LEARNING_RUNS = 12;

/** The bytecode lies beside the bundle, so only whoever can change the one can change the other. */
export function loadPrecompiled<Exports>(bundle: string): Exports {
  const cache = `${bundle}.cache`;
  // V8 checks its own version, but of the source only the length.
  const stamp = Buffer.from(`${statSync(bundle).ctimeMs}\n`);
  const stored = attempt(() => readFileSync(cache));
  const cachedData = stored?.subarray(0, stamp.length).equals(stamp) ? stored.subarray(stamp.length + 1) : undefined;
  const bytes = readFileSync(bundle);
  // Decoding megabytes of UTF-8 takes longer than a verdict.
  const text = bytes.toString(isAscii(bytes) ? 'latin1' : 'utf8');
  const source = `(function (module, require, __filename, __dirname) {${text}\n})`;
  const script = new Script(source, { filename: bundle, cachedData });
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
  script.runInThisContext()(module, createRequire(bundle), bundle, dirname(bundle));
  return module.exports;
}

/** With no cache it is only slower. */
function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
