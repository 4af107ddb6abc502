/** Where each agent finds its MCP servers, skills, hooks and plugins. */

/**
 * A path is from each workspace folder, or from `~`, and a `*` stands for any one name. Agents read each other's files,
 * so some are listed more than once.
 */
export interface Setup {
  servers?: string[];
  /** Folders that hold one folder for each skill. */
  skills?: string[];
  /** Settings with a `hooks` key, or a script that is itself the hook. */
  hooks?: string[];
  /** Each is a plugin's folder or its one file, or a list of those installed. */
  plugins?: string[];
}

const EDITOR_FOLDERS = [
  ...['~/.config', '~/Library/Application Support', '~/AppData/Roaming'].map((base) => `${base}/*/User`),
  '~/.vscode-server/data/User',
  '~/.local/share/code-server/User',
];

const hereAndHome = (...paths: string[]): string[] => paths.flatMap((path) => [path, `~/${path}`]);

const SHARED_SKILLS = hereAndHome('.agents/skills', '.claude/skills');
const CLAUDE_HOOKS = [...hereAndHome('.claude/settings.json'), '.claude/settings.local.json'];
const OPENCODE = ['.opencode', '~/.config/opencode'];

const COPILOT: Setup = {
  skills: ['.github/skills', '~/.copilot/skills', ...SHARED_SKILLS],
  hooks: ['.github/hooks/*.json', '~/.copilot/hooks/*.json', ...CLAUDE_HOOKS],
  plugins: ['~/.copilot/installed-plugins/*/*'],
};

const SETUPS: Record<string, Setup> = {
  claude: {
    servers: ['.mcp.json', '~/.claude.json', '~/.claude/.claude.json'],
    skills: hereAndHome('.claude/skills'),
    hooks: CLAUDE_HOOKS,
    plugins: ['~/.claude/plugins/installed_plugins.json'],
  },
  copilot: {
    ...COPILOT,
    servers: ['.vscode/mcp.json', '.mcp.json', ...EDITOR_FOLDERS.map((folder) => `${folder}/mcp.json`)],
  },
  'copilot-cli': { ...COPILOT, servers: ['.mcp.json', '.github/mcp.json', '~/.copilot/mcp-config.json'] },
  codex: {
    servers: hereAndHome('.codex/config.toml'),
    skills: hereAndHome('.codex/skills', '.agents/skills'),
    hooks: hereAndHome('.codex/hooks.json', '.codex/config.toml'),
    plugins: ['~/.codex/plugins/cache/*/*'],
  },
  gemini: {
    servers: hereAndHome('.gemini/settings.json'),
    skills: hereAndHome('.gemini/skills', '.agents/skills'),
    hooks: hereAndHome('.gemini/settings.json'),
    plugins: ['~/.gemini/extensions/*'],
  },
  opencode: {
    servers: ['.', ...OPENCODE].flatMap((folder) => [`${folder}/opencode.json`, `${folder}/opencode.jsonc`]),
    skills: [...OPENCODE.flatMap((folder) => [`${folder}/skill`, `${folder}/skills`]), ...SHARED_SKILLS],
    plugins: OPENCODE.flatMap((folder) => [`${folder}/plugin/*`, `${folder}/plugins/*`]),
  },
  cursor: {
    servers: hereAndHome('.cursor/mcp.json'),
    skills: [...hereAndHome('.cursor/skills'), ...SHARED_SKILLS],
    hooks: hereAndHome('.cursor/hooks.json'),
  },
  cline: {
    servers: ['~/.cline/data', ...EDITOR_FOLDERS.map((folder) => `${folder}/globalStorage/saoudrizwan.claude-dev`)].map(
      (folder) => `${folder}/settings/cline_mcp_settings.json`,
    ),
    skills: [...hereAndHome('.cline/skills'), '.clinerules/skills', ...SHARED_SKILLS],
    hooks: ['.clinerules/hooks/*', '~/Documents/Cline/Hooks/*', ...hereAndHome('.cline/hooks/*')],
  },
  windsurf: {
    servers: ['~/.codeium/windsurf/mcp_config.json'],
    skills: ['.windsurf/skills', '~/.codeium/windsurf/skills'],
    hooks: ['.windsurf/hooks.json', '~/.codeium/windsurf/hooks.json'],
  },
};

/** Where the agent is not known, any agent's file may be the one. */
export function placesOf(kind: keyof Setup, agent: string | undefined): string[] {
  const setups = agent !== undefined && Object.hasOwn(SETUPS, agent) ? [SETUPS[agent]] : Object.values(SETUPS);
  return [...new Set(setups.flatMap((setup) => setup?.[kind] ?? []))];
}
