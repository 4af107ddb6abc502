/** A JavaScript project: its packages and their scripts. */

import { childOf, isWithin, nameOf, parentOf, upFrom } from '../../../model/paths';
import { matcherFor } from '../../../shell/pattern';
import { isKnown, type Stream } from '../../../shell/text';
import type { Call } from '../../call';
import { json, nearest, readTasks, type Table, tableAt, textAt, textOf, textsAt, yaml } from './manifest';
import { inTask, isNamed, matchingPaths, withArguments } from './task';

const MANIFEST = 'package.json';

export function manifestIn(call: Call, folder: string): Table {
  return json(textOf(call, childOf(folder, MANIFEST)) ?? '') ?? {};
}

/** The folder of the package that the working folder belongs to. */
export function currentPackage(call: Call): string | undefined {
  const file = nearest(call, [MANIFEST]);
  return file && parentOf(file);
}

export function dependenciesOf(manifest: Table): Table {
  const sections = ['peerDependencies', 'optionalDependencies', 'devDependencies', 'dependencies'];
  return Object.assign({}, ...sections.map((section) => tableAt(manifest, section)));
}

export function scriptNames(call: Call, folder: string): string[] {
  return Object.keys(tableAt(manifestIn(call, folder), 'scripts'));
}

/** True also if the manifest cannot be read, so that running the script says so. */
export function mayHaveScript(call: Call, folder: string, name: string): boolean {
  return textOf(call, childOf(folder, MANIFEST)) === undefined || scriptNames(call, folder).includes(name);
}

/** Follows these scripts, as far as they exist, and nothing before or after them. */
export function runScripts(call: Call, folder: string, names: string[], args: string[] = []): Stream | undefined {
  const file = childOf(folder, MANIFEST);
  if (call.facts.entry(file) === undefined) return undefined;
  const manifest = readTasks(call, file, json);
  let result: Stream | undefined;
  for (const name of names) {
    const script = textAt(manifest, 'scripts', name);
    if (script === undefined) continue;
    const env = {
      npm_lifecycle_event: name,
      npm_package_name: textAt(manifest, 'name'),
      npm_package_version: textAt(manifest, 'version'),
      INIT_CWD: call.cwd,
    };
    const committed =
      call.facts.isCommitted(file) || textAt(json(call.facts.committedText(file) ?? ''), 'scripts', name) === script;
    result = inTask(call, { file, kind: 'script', name, committed }, (inner) =>
      inner.shell(withArguments(script, args), { env }),
    );
  }
  return result;
}

/** Follows a script with its `pre` and `post`. */
export function runScript(call: Call, folder: string, name: string, args: string[] = []): void {
  if (!isNamed(call, name) || !mayHaveScript(call, folder, name)) return;
  runScripts(call, folder, [`pre${name}`]);
  runScripts(call, folder, [name], args);
  runScripts(call, folder, [`post${name}`]);
}

function memberGlobs(call: Call, folder: string): string[] {
  const manifest = manifestIn(call, folder);
  return [
    ...textsAt(manifest, 'workspaces'),
    ...textsAt(manifest, 'workspaces', 'packages'),
    ...textsAt(json(call.facts.text(childOf(folder, 'lerna.json')) ?? ''), 'packages'),
    ...textsAt(yaml(call.facts.text(childOf(folder, 'pnpm-workspace.yaml')) ?? ''), 'packages'),
  ].filter((glob) => !glob.startsWith('!'));
}

export interface Monorepo {
  root: string;
  /** Folders, without the root. */
  members: string[];
}

/** The monorepo around the working folder. A lone package is one with no members. */
export function monorepo(call: Call): Monorepo | undefined {
  const current = currentPackage(call) ?? call.resolve('.');
  if (current === undefined) return undefined;
  for (const root of upFrom(current)) {
    const folders = memberGlobs(call, root).flatMap((glob) => matchingPaths(call, root, glob));
    const members = folders.filter((folder) => folder !== root && call.facts.entry(childOf(folder, MANIFEST)));
    if (members.length > 0) return { root, members: [...new Set(members)] };
  }
  return { root: current, members: [] };
}

/** The packages that filters select: names, globs or folders. What cannot be narrowed down selects them all. */
export function selectPackages(call: Call, filters: string[]): string[] {
  const { root, members = [] } = monorepo(call) ?? {};
  if (root === undefined) return [];
  const wanted = filters.filter((filter) => !filter.startsWith('!'));
  if (wanted.length === 0) return members.length > 0 ? members : [root];
  return [...new Set(wanted.flatMap((filter) => matching(call, filter, [root, ...members])))];
}

function matching(call: Call, filter: string, folders: string[]): string[] {
  if (!isKnown(filter) || /^\.\.\.|\[|,/.test(filter)) return folders;
  const selector = filter.replace(/\^?\.\.\.$/, '').replace(/^\{(.*)\}$/, '$1');
  const matches = matcherFor(selector);
  const place = call.resolve(selector.replace(/\/?\*.*/, '') || '.');
  const named = folders.filter((folder) => {
    const name = textAt(manifestIn(call, folder), 'name') ?? nameOf(folder);
    return matches(name) || matches(nameOf(name));
  });
  const found = named.length > 0 ? named : folders.filter((folder) => place !== undefined && isWithin(folder, place));
  return filter.endsWith('...') ? withDependencies(call, found, folders) : found;
}

/** These packages, and the others of the monorepo that they depend on. */
export function withDependencies(call: Call, start: string[], folders: string[]): string[] {
  const byName = new Map(folders.map((folder) => [textAt(manifestIn(call, folder), 'name'), folder]));
  const found = new Set(start);
  for (const folder of found) {
    for (const name of Object.keys(dependenciesOf(manifestIn(call, folder)))) found.add(byName.get(name) ?? folder);
  }
  return [...found];
}
