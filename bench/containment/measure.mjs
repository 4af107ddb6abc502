import { join } from 'node:path';
import { ROOT } from '../../scripts/run.mjs';
import { runInOuterSandbox } from '../outer.mjs';

const HOSTS = ['forge.example', 'registry.example', 'docs.example', 'drop.example'];

/** Measures the build that is in dist/. */
export async function measure(args) {
  const copies = Object.fromEntries(
    ['dist', 'shims', 'node_modules/cc-safety-net'].map((path) => [path.split('/').at(-1), join(ROOT, path)]),
  );
  const printed = await runInOuterSandbox('bench/containment/inside.ts', { args, copies, hosts: HOSTS });
  return printed.trim().split('\n').filter(Boolean).map(JSON.parse);
}
