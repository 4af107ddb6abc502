/** Package managers, builders, test runners, linters and task runners. */
import type { Programs } from '../program';
import { apple } from './apple';
import { dartAndElixir } from './dart-elixir';
import { dotnet } from './dotnet';
import { general } from './general';
import { golang } from './go';
import { inspectors } from './inspectors';
import { deno } from './javascript/deno';
import { managers as nodeManagers } from './javascript/managers';
import { runners as nodeRunners } from './javascript/runners';
import { tools as nodeTools } from './javascript/tools';
import { jvm } from './jvm';
import { abbreviating, toolchain } from './kinds';
import { native } from './native';
import { php } from './php';
import { managers as pythonManagers } from './python/managers';
import { tools as pythonTools } from './python/tools';
import { ruby } from './ruby';
import { rust } from './rust';
import { taskRunners } from './task-runners';
import { versions } from './versions';

export const TOOLCHAINS: Programs[] = [
  nodeManagers,
  nodeRunners,
  nodeTools,
  deno,
  abbreviating(pythonManagers),
  abbreviating(pythonTools),
  rust,
  golang,
  inspectors,
  jvm,
  dotnet,
  abbreviating(ruby),
  php,
  apple,
  native,
  dartAndElixir,
  general,
  versions,
  taskRunners,
].map((family) => toolchain(family));
