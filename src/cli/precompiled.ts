/** Loads a bundle with the bytecode that V8 made of it the first time. Node 20 has no such cache of its own. */
import { readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Script } from 'node:vm';

/** The bytecode lies beside the bundle, so only whoever can change the one can change the other. */
export function loadPrecompiled<Exports>(bundle: string): Exports {
  const cache = `${bundle}.cache`;
  // V8 checks its own version, but of the source only the length.
  const stamp = Buffer.from(`${statSync(bundle).ctimeMs}\n`);
  const stored = attempt(() => readFileSync(cache));
  const cachedData = stored?.subarray(0, stamp.length).equals(stamp) ? stored.subarray(stamp.length) : undefined;
  const source = `(function (module, require, __filename) {${readFileSync(bundle, 'utf8')}\n})`;
  const script = new Script(source, { filename: bundle, cachedData });
  if (!cachedData || script.cachedDataRejected) {
    // By then it holds the functions that were called too.
    process.once('exit', () =>
      attempt(() => {
        writeFileSync(`${cache}.${process.pid}`, Buffer.concat([stamp, script.createCachedData()]), { mode: 0o600 });
        renameSync(`${cache}.${process.pid}`, cache);
      }),
    );
  }
  const module = { exports: {} as Exports };
  script.runInThisContext()(module, createRequire(bundle), bundle);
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
