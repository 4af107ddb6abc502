/** Package managers, builders, test runners, linters and task runners. */

import type { Programs } from '../program';
import { APPLE } from './apple';
import { DOTNET } from './dotnet';
import { GENERAL } from './general';
import { GO } from './go';
import { INSPECTORS } from './inspectors';
import { DENO } from './javascript/deno';
import { NODE_MANAGERS } from './javascript/managers';
import { NODE_RUNNERS } from './javascript/runners';
import { NODE_TOOLS } from './javascript/tools';
import { JVM } from './jvm';
import { NATIVE } from './native';
import { OTHER_LANGUAGES } from './other-languages';
import { PHP } from './php';
import { PYTHON_MANAGERS } from './python/managers';
import { PYTHON_TOOLS } from './python/tools';
import { RUBY } from './ruby';
import { RUST } from './rust';
import { TASK_RUNNERS } from './task-runners';
import { VERSION_MANAGERS } from './versions';

export const TOOLCHAINS: Programs[] = [
  NODE_MANAGERS,
  NODE_RUNNERS,
  NODE_TOOLS,
  DENO,
  PYTHON_MANAGERS,
  PYTHON_TOOLS,
  RUST,
  GO,
  INSPECTORS,
  JVM,
  DOTNET,
  RUBY,
  PHP,
  APPLE,
  NATIVE,
  OTHER_LANGUAGES,
  GENERAL,
  VERSION_MANAGERS,
  TASK_RUNNERS,
];
