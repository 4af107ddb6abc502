/**
 * An esbuild plugin for bundles whose start is waited for. Each import in `src/` is set up when it is first used, so a
 * run pays only for the modules, ours and Node's, that it reaches. No module may therefore rely on being loaded.
 */
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { transform } from 'esbuild';
import { ROOT } from './run.mjs';

/** Imports of data and most packages stay as they are, so that what is not used of them is still left out. */
const KEPT =
  /^import (?!type )[^';]*'(?:(?!\.|node:|(?:vscode|minimatch|jsonc-parser)')[^']*|[^']*\.(?:json|pl))'.*;$/gm;
const IMPORT = /^var (import_\w+) = (require\("[^"]+"\));$/gm;
/** Copying the editor's API for each file would take a third of activation. */
const COPY_OF_EDITOR = /__toESM\((require\("vscode"\))\)/;
const EXPORTS = /^__export\(\w+, \{\n([^}]*)\}\);\nmodule\.exports = __toCommonJS\(\w+\);$/m;

export const lazyImports = {
  name: 'lazy-imports',
  setup(build) {
    build.onLoad({ filter: /\.ts$/ }, async ({ path }) => {
      if (!path.startsWith(join(ROOT, 'src'))) return undefined;
      const source = await readFile(path, 'utf8');
      const options = { loader: 'ts', format: 'cjs', target: 'node20', sourcefile: path };
      const { code } = await transform(source.replace(KEPT, ''), options);
      const kept = source.match(KEPT) ?? [];
      return { contents: [...kept, withPlainExports(withLazyImports(code))].join('\n'), loader: 'ts' };
    });
  },
};

function withLazyImports(code) {
  const loads = new Map([...code.matchAll(IMPORT)].map(([, name, load]) => [name, load]));
  return code
    .replace(COPY_OF_EDITOR, '$1')
    .replace(IMPORT, 'var $1;')
    .replace(/\b(import_\w+)\./g, (use, name) => (loads.has(name) ? `(${name} ??= ${loads.get(name)}).` : use));
}

/** Otherwise each file would carry its own copy of esbuild's helpers. */
function withPlainExports(code) {
  return code.replace(EXPORTS, (_, list) => {
    const getters = list.replace(/^ *([\w$]+): \(\) => (.+?),?$/gm, 'get $1() { return $2; },');
    return `module.exports = { __esModule: true, ${getters} };`;
  });
}
