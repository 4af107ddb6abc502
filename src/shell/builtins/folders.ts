/** `cd` and its kin. */
import { posix } from 'node:path';
import { isAbsolute } from '../../model/paths';
import { mayFail, type Outcome, print, type State, succeeds, withVariable } from '../state';
import { isWild, SOME_PATH, UNKNOWN } from '../text';
import { lookUp } from '../variables';
import { type BuiltinCall, type Builtins, builtinOptions } from './builtin';

/** Kept among the variables, under a name that no script can spell. */
const STACK = 'folder stack';

export const FOLDERS: Builtins = {
  'cd chdir': (call) => changeFolder(call, call.state),
  pushd: (call) => {
    const { state, args } = call;
    const stack = state.variables.get(STACK)?.values ?? [];
    if (args.length !== 1 || /^[+-]/.test(args[0] as string)) return mayFail({ ...state, cwd: UNKNOWN });
    return changeFolder(call, withVariable(state, STACK, { values: [state.cwd, ...stack] }));
  },
  popd: ({ state, args }) => {
    const [cwd = UNKNOWN, ...values] = args.length > 0 ? [] : (state.variables.get(STACK)?.values ?? []);
    return succeeds({ ...withVariable(state, STACK, { values }), cwd });
  },
  pwd: ({ state, args, context }) => {
    const folder = args.includes('-P') ? context.system.resolve('.', state.cwd) : state.cwd;
    return succeeds(print(state, { text: `${folder ?? UNKNOWN}\n` }));
  },
};

/** `start` is the state to go on from if the folder is there. */
function changeFolder({ args, state, context }: BuiltinCall, start: State): Outcome {
  const { system } = context;
  const { letters, operands } = builtinOptions(args);
  const [word] = operands;
  const variable = (name: string): string => lookUp(name, state, context).values[0] ?? UNKNOWN;
  const target = word === undefined ? variable('HOME') : word === '-' ? variable('OLDPWD') : word;
  const isSearched = state.variables.has('CDPATH') && !isAbsolute(target);
  // `cd` takes `..` off the path as it was spelt, not off the place that a link leads to.
  const spelt = posix.normalize(isAbsolute(target) ? target : `${state.cwd}/${target}`).replace(/(?<=[^:])\/$/, '');
  const isLost = isWild(isAbsolute(target) ? target : state.cwd + target) || target.includes(SOME_PATH);
  const real = system.resolve(letters.has('P') ? target : spelt, state.cwd);
  const isWindowsSpelling = /^[A-Za-z]:|^\/\.?\/|\\/.test(target);
  let cwd = letters.has('P') ? (real ?? UNKNOWN) : spelt;
  if (isWindowsSpelling) cwd = system.resolve(target, state.cwd) ?? UNKNOWN;
  if (isLost || isSearched || operands.length > 1) cwd = UNKNOWN;

  const moved = { ...withVariable(withVariable(start, 'PWD', undefined), 'OLDPWD', { values: [state.cwd] }), cwd };
  const isThere = cwd !== UNKNOWN && real !== undefined && system.facts.entry(real)?.type === 'folder';
  return { ok: [moved], failed: isThere ? [] : [state] };
}
