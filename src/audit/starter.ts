/** A short, commented rules file that fits the project. */

import { posix } from 'node:path';
import { escape as escapeGlob } from 'minimatch';
import { parseJsonc, propertiesOf } from '../host/rules/text';
import { childOf, nameOf, parentOf } from '../model/paths';
import type { Stance, Subject } from '../model/rules';
import { words } from '../model/words';
import { valueAt } from './lists/list';
import type { Trial } from './trial';

interface Line {
  stance: Stance;
  subject: Subject;
  match: string;
  why: string;
}

const FOLDERS: { names: RegExp; stance: Stance; why: string }[] = [
  {
    names: /(^|\/)(migrations|db\/migrate|alembic\/versions)$/i,
    stance: 'ask',
    why: 'A migration that has run somewhere must not change.',
  },
  {
    names: /^(terraform|infra|infrastructure|deploy|k8s|kubernetes|helm|ansible)$/,
    stance: 'ask',
    why: 'This changes what runs in production.',
  },
  { names: /(^|\/)(__generated__|generated)$/, stance: 'ask', why: 'This is generated. Change its source instead.' },
  { names: /^(vendor|third[-_]party)$/, stance: 'deny', why: "This is other people's code. Patch it upstream." },
];

/** How each manifest names a package that lies beside the project. */
const LOCAL_PACKAGES: Record<string, RegExp> = {
  'package.json': /"(?:file|link|portal):(\.\.\/[^"]{1,200})"/g,
  'Cargo.toml': /path = "(\.\.\/[^"]{1,200})"/g,
  'pyproject.toml': /path = "(\.\.\/[^"]{1,200})"/g,
  'go.mod': /=> (\.\.\/\S{1,200})/g,
};

const NOT_ENTERED = words('.git node_modules vendor third_party third-party target dist build .venv venv');
const MAX_OF_A_KIND = 3;

const COMMENTS: Record<Stance, string> = {
  allow: 'Passes where Scopegate would ask. A new entry counts once you have accepted it.',
  ask: 'Always asks. This beats "allow".',
  deny: 'Refused with no question, whichever program tries. The agent is told the "why".',
};

const EXAMPLES: Record<Stance, string> = {
  allow: '"connect": ["api.example.com"], "run": ["my-tool status *"],',
  ask: '"write": ["config/production/**"],',
  deny: '"read": [{ "match": "customers/**", "why": "Real people\'s data." }],',
};

export function starterRules(trial: Trial): string {
  const lines = [...neighbours(trial), ...guardedFolders(trial)];
  const servers = mcpServers(trial).map((name) => JSON.stringify(`${name}/get_*`));
  const section = (stance: Stance): string[] => {
    const own = lines.filter((line) => line.stance === stance);
    const entries = own.map(
      ({ match, why }) => `      { "match": ${JSON.stringify(match)}, "why": ${JSON.stringify(why)} }`,
    );
    return [
      `  // ${COMMENTS[stance]}`,
      `  "${stance}": {`,
      ...(stance === 'allow' && servers.length > 0 ? [`    // "tool": [${servers.join(', ')}],`] : []),
      ...(own[0] ? [`    "${own[0].subject}": [`, entries.join(',\n'), '    ]'] : [`    // ${EXAMPLES[stance]}`]),
      stance === 'deny' ? '  }' : '  },',
    ];
  };
  return [
    '// Rules for coding agents in this project. With none, work in the workspace passes, while secrets, unsaved work,',
    '// the network and everything outside ask. Paths are globs from this folder or from ~.',
    '{',
    '  "version": 1,',
    ...(['allow', 'ask', 'deny'] as const).flatMap((stance) => ['', ...section(stance)]),
    '}',
    '',
  ].join('\n');
}

function guardedFolders({ root, facts }: Trial): Line[] {
  const folders = facts.walk(root, { depth: 4, skip: NOT_ENTERED }).entries.filter(({ type }) => type === 'folder');
  return FOLDERS.flatMap(({ names, stance, why }) =>
    folders
      .filter(({ path }) => names.test(path) && facts.trackedFiles(childOf(root, path))?.length)
      .slice(0, MAX_OF_A_KIND)
      .map(({ path }): Line => ({ stance, subject: 'write', match: `${escapeGlob(path)}/**`, why })),
  );
}

function neighbours({ root, facts, places }: Trial): Line[] {
  const found = Object.entries(LOCAL_PACKAGES).flatMap(([manifest, pattern]) =>
    [...(facts.text(childOf(root, manifest)) ?? '').matchAll(pattern)].map(([, path = '']) =>
      posix.resolve(root, path),
    ),
  );
  return [...new Set(found)]
    .filter((path) => places.holds(parentOf(root), path) && !places.holds(path, root) && !nameOf(path).startsWith('.'))
    .filter((path) => facts.entry(path)?.type === 'folder')
    .slice(0, MAX_OF_A_KIND)
    .map((path) => ({
      stance: 'allow',
      subject: 'read',
      match: `${escapeGlob(posix.relative(root, path))}/**`,
      why: 'The project depends on it.',
    }));
}

function mcpServers({ root, facts }: Trial): string[] {
  const names = ['.mcp.json', '.vscode/mcp.json'].flatMap((file) => {
    const { tree } = parseJsonc(facts.text(childOf(root, file)) ?? '');
    return propertiesOf(valueAt(tree, 'mcpServers') ?? valueAt(tree, 'servers')).map(({ name }) => name);
  });
  return [...new Set(names)].filter((name) => /^[\w.-]{1,40}$/.test(name)).slice(0, MAX_OF_A_KIND);
}
