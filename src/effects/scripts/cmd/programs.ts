/** How the Windows command interpreter finds a program: in the working folder first, and only then on PATH. */
import { isAbsolute } from '../../../model/paths';
import type { SimpleCommand, System } from '../../../shell/system';
import type { Stream } from '../../../shell/text';

/** In the translation, it comes before each program that is not built in. */
export const START = 'start';

export function withProgramsNearby(system: System): System {
  const start = (command: SimpleCommand): Stream => {
    const [first, name = '', ...args] = command.argv;
    if (first !== START) return system.start(command);
    const near = ['', '.com', '.exe', '.bat', '.cmd']
      .map((ending) => (isAbsolute(name) ? '' : './') + name + ending)
      .find(
        (file) => /\.(com|exe|bat|cmd)$/i.test(file) && system.facts.entry(system.resolve(file, command.cwd) ?? ''),
      );
    return system.start({ ...command, argv: [near ?? (name.includes('/') ? name : name.toLowerCase()), ...args] });
  };
  return Object.assign(Object.create(system), { start });
}
