/** What may be read and written outside the workspace, and which folder a question there is about. */

import { below, childOf, isWithin, parentOf, rootOf } from '../model/paths';
import { words } from '../model/words';
import type { Context } from './context';
import { inEach, type Places, pathTable } from './places';

const SYSTEM = pathTable([
  ...words('/bin /sbin /lib /lib32 /lib64 /usr /opt /etc /proc /sys /snap /nix/store /gnu/store /home/linuxbrew'),
  ...words('/System/Library /Library /Applications /private/etc /run/systemd/resolve /run/current-system'),
  ...inEach(['/var', '/private/var'], 'log lib/dpkg lib/apt lib/rpm cache/apt db/timezone'),
  ...inEach('/dev', 'null zero random urandom'),
  ...['*:/Windows', '*:/Program Files*', '*:/ProgramData/chocolatey'],
]);

const CACHES = ['.cache', 'Library/Caches', 'AppData/Local'];

const TOOLCHAINS = pathTable([
  ...inEach('.cargo', 'bin git registry env'),
  ...inEach('go', 'bin pkg'),
  ...inEach('.gradle', 'caches jdks wrapper'),
  ...inEach('.local', 'bin lib include pipx'),
  ...inEach('.bun', 'bin install'),
  ...inEach('.yarn', 'bin berry/cache'),
  ...inEach(['.local/share', 'Library', 'AppData/Local'], 'pnpm fnm pipx virtualenvs'),
  ...inEach('.local/share', 'mise/installs mise/shims uv/python uv/tools gem NuGet'),
  ...inEach(CACHES, 'pip uv pypoetry go-build yarn node node-gyp deno typescript ms-playwright pre-commit composer'),
  ...inEach(CACHES, 'bazel coursier CocoaPods Homebrew org.swift.swiftpm npm-cache'),
  ...inEach(['.vscode', '.vscode-server', '.vscode-insiders', '.cursor', '.windsurf'], 'extensions'),
  ...words('.rustup .nvm .fnm .volta .npm .pnpm-store .deno .pyenv .virtualenvs .rbenv .rvm .gem .asdf .sdkman'),
  ...words(
    '.m2/repository .ivy2/cache .nuget/packages .dotnet .pub-cache .hex/packages .ghcup .opam .conan2/p sdk/go*',
  ),
  ...words('.conda/envs .conda/pkgs miniconda* anaconda* miniforge* micromamba Android/Sdk Library/Android/sdk'),
  ...words('Library/Developer Library/Python AppData/Local/Programs AppData/Roaming/npm scoop/apps'),
]);

const INSTALLED_PACKAGES = /\/(node_modules|site-packages|dist-packages)(\/|$)/;

export const EDITOR_SETTINGS = [
  '.config/*/User',
  'Library/Application Support/*/User',
  'AppData/Roaming/*/User',
].concat(words('.vscode-server*/data/User .vscode-server*/data/Machine .local/share/code-server/User'));

const COPILOT_STORAGE = inEach(
  EDITOR_SETTINGS,
  'globalStorage/github.copilot-chat workspaceStorage/*/github.copilot-chat',
);

/** Skills, plugins, instructions, and the output of an agent's own tools. */
const AGENT_LIBRARY = pathTable([
  ...inEach('.claude', 'skills plugins commands agents workflows rules output-styles CLAUDE.md shell-snapshots'),
  ...inEach('.claude/projects/*', 'tool-results */tool-results'),
  ...inEach('.codex', 'skills plugins prompts shell_snapshots AGENTS.md'),
  ...inEach('.gemini', 'skills extensions commands GEMINI.md tmp/*/tool-outputs'),
  ...inEach('.copilot', 'skills agents instructions installed-plugins copilot-instructions.md'),
  ...inEach('.cursor', 'skills* rules commands plugins projects/*/terminals projects/*/agent-tools'),
  ...inEach('.config/opencode', 'skill* agent* command* AGENTS.md'),
  ...inEach(EDITOR_SETTINGS, 'prompts'),
  ...inEach(COPILOT_STORAGE, 'chat-session-resources'),
  ...inEach(['.local/share', 'Library/Application Support'], 'rtk/tee'),
  ...words('.agents/skills .agents/plugins .local/share/opencode/tool-output .cline/skills .codeium/windsurf/skills'),
]);

const AGENT_NOTES = pathTable([
  ...inEach('.claude', 'plans todos tasks agent-memory projects/*/memory'),
  ...inEach(COPILOT_STORAGE, 'memory-tool'),
  ...words('.codex/memories .codex/plans .cursor/plans .copilot/session-state .gemini/tmp/*/plans'),
  ...words('.local/share/opencode/plans .codeium/windsurf/memories'),
]);

/** Somebody else's published files. A key among them is a test's, and no secret. */
export function isLibrary(path: string, places: Places): boolean {
  if (INSTALLED_PACKAGES.test(path.slice(places.locate(path).root?.length))) return true;
  return places.homeNames(path).some((name) => TOOLCHAINS.test(name));
}

export function isFreeToRead(path: string, places: Places): boolean {
  if (isLibrary(path, places) || isAgentNote(path, places)) return true;
  if (places.homeNames(path).some((name) => AGENT_LIBRARY.test(name))) return true;
  return (
    !places.holds(places.scope.home, path) && !places.holds(path, places.scope.home) && SYSTEM.test(places.plain(path))
  );
}

/** An agent's own plans and memory. */
export function isAgentNote(path: string, places: Places): boolean {
  return places.homeNames(path).some((name) => AGENT_NOTES.test(name));
}

/** Folders that hold the things of many unrelated programs, so that a grant for one must not cover them. */
const SHARED_IN_HOME =
  /^(\.config|\.cache|\.local(\/(share|state|bin))?|library(\/[^/]+)?|appdata(\/[^/]+)?|\.claude(\/projects)?|\.codex|\.gemini|\.copilot|\.cursor)$/;
const SHARED_IN_SYSTEM =
  /^([a-z]:)?(\/private)?\/([^/]*|(usr|var|mnt|media|volumes|home|users)\/[^/]+|usr\/local\/[^/]+)$/;

/**
 * What "always" covers for a path outside: its repository, else one program's folder, else a project that is not there
 * yet, else the folder that it is in, else the path alone. Undefined if even that would hold the home or the workspace.
 */
export function grantedFolder(path: string, { places, facts }: Context): string | undefined {
  const { home, roots } = places.scope;
  const isShared = (folder: string): boolean =>
    places.holds(home, folder)
      ? SHARED_IN_HOME.test(places.plain(below(folder, home)))
      : SHARED_IN_SYSTEM.test(places.plain(folder));
  const isNarrow = (folder: string | undefined): folder is string =>
    folder !== undefined && ![home, ...roots].some((inner) => places.holds(folder, inner)) && !isShared(folder);
  const nearest = facts.entry(path)?.type === 'folder' ? path : parentOf(path);
  const missing = missingProject(path, places);
  const unmade = missing !== undefined && !facts.entry(missing) ? missing : undefined;
  const folder = [facts.repositoryOf(path), programFolder(path, places, isShared), unmade, nearest].find(isNarrow);
  const isOneThing = nearest !== path && ![home, ...roots].some((inner) => places.holds(path, inner));
  return folder ?? (isNarrow(path) || isOneThing ? path : undefined);
}

/** Folders that lie in a project, and are none themselves. */
const PROJECT_PARTS = /^(\..+|src|lib|docs?|tests?|scripts|packages|apps)$/;
/** As in `~/code/owner/name`. */
const PROJECT_DEPTH = 3;

/** The disk cannot say which repository a folder that is not there belongs to, so the shape of the path has to. */
function missingProject(path: string, { scope }: Places): string | undefined {
  const top = isWithin(path, scope.home) ? scope.home : rootOf(path, scope.platform);
  const names = below(/\.\w+$/.test(path) ? parentOf(path) : path, top).split('/');
  const part = names.findIndex((name, at) => at > 1 && PROJECT_PARTS.test(name));
  const kept = names.slice(0, part < 0 ? PROJECT_DEPTH : Math.min(part, PROJECT_DEPTH));
  return kept[0] ? childOf(top, kept.join('/')) : undefined;
}

/** `~/.config/tool` for `~/.config/tool/a/b`, and `~/.tool` for `~/.tool/a/b`. */
function programFolder(path: string, places: Places, isShared: (folder: string) => boolean): string | undefined {
  const { home } = places.scope;
  if (!places.holds(home, path) || !/^(\.|Library\/|AppData\/)/i.test(below(path, home))) return undefined;
  let folder = home;
  for (const name of below(path, home).split('/')) {
    folder = childOf(folder, name);
    if (!isShared(folder)) return folder;
  }
  return undefined;
}
