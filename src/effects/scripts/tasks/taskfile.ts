/** Follows the tasks of a Taskfile. Of its templates, only variables and their defaults are worked out. */

import { LIMITS, TooLarge } from '../../../model/limits';
import { parentOf } from '../../../model/paths';
import { matcherFor } from '../../../shell/pattern';
import { UNKNOWN } from '../../../shell/text';
import type { Call } from '../../call';
import { fileIn, isTable, listAt, readTasks, type Table, tableAt, textAt, textsAt, valueAt, yaml } from './manifest';
import { environmentValue, inTask, isNamed, printed, type Variables } from './task';

export const TASKFILES = ['yml', 'yaml', 'dist.yml', 'dist.yaml'].flatMap((end) => [
  `Taskfile.${end}`,
  `taskfile.${end}`,
]);

function render(call: Call, text: string, variables: Variables): string {
  const rendered = text.replace(/\{\{-?\s*(.*?)\s*-?\}\}/g, (_, inner: string) => {
    const [, name, fallback = ''] = /^\.(\w+)(?:\s*\|\s*default\s+"(.*)")?$/.exec(inner) ?? [];
    if (name === undefined) return /^(if|else|end|range)\b/.test(inner) ? '' : UNKNOWN;
    return (textAt(variables, name) ?? environmentValue(call, name)) || fallback;
  });
  if (rendered.length > LIMITS.textLength) throw new TooLarge('a value of the Taskfile is too long');
  return rendered;
}

/** `variables` with the definitions added, each of which may use those before it. */
function define(call: Call, definitions: Table, variables: Variables): Variables {
  const all = { ...variables };
  for (const [name, value] of Object.entries(definitions)) {
    const command = textAt(value, 'sh');
    if (command !== undefined) all[name] = printed(call.shell(render(call, command, all)));
    else all[name] = typeof value === 'object' ? UNKNOWN : render(call, String(value), all);
  }
  return all;
}

export class Taskfile {
  private readonly table: Table;

  /** `folder` is where its tasks run. `done` and `root` are shared with the files that it includes. */
  constructor(
    private readonly call: Call,
    private readonly file: string,
    private readonly folder: string,
    private readonly done = new Set<string>(),
    private readonly root?: Taskfile,
  ) {
    this.table = readTasks(call, file, yaml) ?? {};
  }

  run(name: string, given: Variables): void {
    const key = JSON.stringify([this.file, name, given]);
    if (!isNamed(this.call, name) || this.done.has(key)) return;
    if (this.done.size > LIMITS.nesting) throw new TooLarge('the Taskfile runs too many tasks');
    this.done.add(key);
    const tasks = Object.entries(tableAt(this.table, 'tasks'));
    const found =
      tasks.find(([each, task]) => each === name || textsAt(task, 'aliases').includes(name)) ??
      tasks.find(([each]) => matcherFor(each)(name));
    if (name.startsWith(':')) (this.root ?? this).run(name.slice(1), given);
    else if (found)
      inTask(
        this.call,
        { file: this.file, kind: 'task', name },
        (call) => void this.task(call, found[1], given),
        this.folder,
      );
    else this.included(name, given);
  }

  private included(name: string, given: Variables): void {
    const [prefix = '', ...rest] = name.split(':');
    const here = this.call.in(parentOf(this.file));
    for (const [namespace, include] of Object.entries(tableAt(this.table, 'includes'))) {
      const isFlat = valueAt(include, 'flatten') === true;
      if (!isFlat && ![namespace, ...textsAt(include, 'aliases')].includes(prefix)) continue;
      const word = textAt(include) ?? textAt(include, 'taskfile') ?? UNKNOWN;
      const path = here.resolve(word) ?? word;
      const folder = textAt(include, 'dir');
      const file = fileIn(here, path, TASKFILES) ?? path;
      const other = new Taskfile(
        here,
        file,
        (folder && here.resolve(folder)) || this.folder,
        this.done,
        this.root ?? this,
      );
      other.run(isFlat ? name : rest.join(':') || 'default', define(here, tableAt(include, 'vars'), given));
    }
  }

  private task(start: Call, task: unknown, given: Variables): void {
    const places = {
      ROOT_DIR: (this.root ?? this).folder,
      TASKFILE_DIR: parentOf(this.file),
      USER_WORKING_DIR: this.call.cwd,
      ITEM: UNKNOWN,
    };
    const shared = { ...define(start, tableAt(this.table, 'vars'), { ...places, ...given }), ...given };
    const variables = define(start, tableAt(task, 'vars'), shared);
    const definitions = { ...tableAt(this.table, 'env'), ...tableAt(task, 'env') };
    const env = Object.fromEntries(
      Object.entries(define(start, definitions, variables)).filter(([name]) => name in definitions),
    );
    const call = start.in(render(start, textAt(task, 'dir') ?? '.', variables) || '.');
    const before = listAt(task, 'deps').map((each) => (isTable(each) ? each : { task: each }));
    const steps = isTable(task)
      ? ['preconditions', 'status', 'cmd', 'cmds'].flatMap((key) => listAt(task, key))
      : listAt(task);
    for (const step of [...before, ...steps].map((each) => valueAt(each, 'defer') ?? each)) {
      const other = textAt(step, 'task');
      const command = textAt(step) ?? textAt(step, 'cmd') ?? textAt(step, 'sh');
      if (other !== undefined) {
        const passed = tableAt(step, 'vars');
        this.run(
          render(call, other, variables),
          Object.keys(passed).length > 0 ? define(call, passed, variables) : given,
        );
      } else if (command !== undefined) call.shell(render(call, command, variables), { env });
    }
  }
}
