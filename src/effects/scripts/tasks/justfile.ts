/** Reads a justfile. */
import { byText } from './manifest';

export interface Parameter {
  name: string;
  /** An expression. */
  fallback?: string;
  variadic: boolean;
  exported: boolean;
}

export interface Recipe {
  name: string;
  /** The attribute lines above it. */
  attributes: string;
  parameters: Parameter[];
  /** Each is a name, and expressions for its arguments. */
  dependencies: string[][];
  body: string[];
}

export interface Justfile {
  recipes: Recipe[];
  /** Expressions. */
  variables: Map<string, string>;
  exported: string[];
  aliases: Map<string, string>;
  settings: Map<string, string>;
  imports: string[];
  /** The path of each module, if one is given. */
  modules: Map<string, string | undefined>;
}

const TOKENS =
  /```[\s\S]*?```|'''[\s\S]*?'''|"""[\s\S]*?"""|`[^`]*`|'[^']*'|"(?:\\.|[^"\\])*"|#.*|[\w-]+(?:::[\w-]+)*|[=!:]=|&&|\S/g;

export function tokensOf(text: string): string[] {
  return (text.match(TOKENS) ?? []).filter((token) => !token.startsWith('#'));
}

function isComplete(tokens: string[]): boolean {
  const count = (pattern: RegExp): number => tokens.filter((token) => pattern.test(token)).length;
  return count(/^[({[]$/) <= count(/^[)}\]]$/) && count(/^['"`]$/) === 0 && tokens.at(-1) !== '\\';
}

/** Takes one token from the front, or a whole call or group. */
function takeTerm(tokens: string[]): string[] {
  const term = tokens.splice(0, /^\w/.test(tokens[0] ?? '') && tokens[1] === '(' ? 2 : 1);
  while (tokens.length > 0 && !isComplete(term)) term.push(...tokens.splice(0, 1));
  return term;
}

function recipeFrom(header: string[], attributes: string): Recipe {
  const [name = '', ...tokens] = header.filter((token, at) => token !== '\\' && (at > 0 || token !== '@'));
  const recipe: Recipe = { name, attributes, parameters: [], dependencies: [], body: [] };
  while (tokens.length > 0 && tokens[0] !== ':') {
    const marks = tokens
      .splice(
        0,
        Math.max(
          0,
          tokens.findIndex((token) => !/^[*+$]$/.test(token)),
        ),
      )
      .join('');
    const parameter = tokens.shift() ?? '';
    const fallback = tokens[0] === '=' && tokens.shift() ? takeTerm(tokens).join(' ') : undefined;
    recipe.parameters.push({ name: parameter, fallback, variadic: /[*+]/.test(marks), exported: marks.includes('$') });
  }
  while (tokens.length > 0) {
    if (tokens[0] !== '(') recipe.dependencies.push(tokens.splice(0, 1));
    else {
      const inner = takeTerm(tokens).slice(1, -1);
      const dependency = inner.splice(0, 1);
      while (inner.length > 0) {
        const term = takeTerm(inner);
        while (/^[+/]$/.test(inner[0] ?? '')) term.push(...inner.splice(0, 1), ...takeTerm(inner));
        dependency.push(term.join(' '));
      }
      recipe.dependencies.push(dependency);
    }
  }
  return recipe;
}

const LONGEST_STATEMENT = 200;

export const parseJustfile = byText((text): Justfile => {
  const file: Justfile = {
    recipes: [],
    variables: new Map(),
    exported: [],
    aliases: new Map(),
    settings: new Map(),
    imports: [],
    modules: new Map(),
  };
  const lines = text.split(/\r?\n/);
  let attributes = '';
  let recipe: Recipe | undefined;
  for (let at = 0; at < lines.length; at++) {
    let line = lines[at] ?? '';
    if (/^(\s|$)/.test(line)) {
      if (line.trim() !== '') recipe?.body.push(line);
      continue;
    }
    for (const last = at + LONGEST_STATEMENT; !isComplete(tokensOf(line)) && at < Math.min(last, lines.length); )
      line += `\n${lines[++at] ?? ''}`;
    const tokens = tokensOf(line);
    const [first = '', second = ''] = tokens;
    const path = tokens.find((token) => /^['"]/.test(token))?.slice(1, -1);
    const sign = tokens.indexOf(':=');
    const expression = tokens.slice(sign + 1).join(' ');
    if (tokens.length === 0) continue;
    recipe = undefined;
    if (first === '[') attributes += line;
    else if (sign < 0 && tokens.includes(':')) {
      recipe = recipeFrom(tokens, attributes);
      file.recipes.push(recipe);
    } else if (first === 'set' && sign !== 1) file.settings.set(second, sign < 0 ? 'true' : expression);
    else if (first === 'alias' && sign === 2) file.aliases.set(second, expression);
    else if (sign > 0) {
      file.variables.set(tokens[sign - 1] ?? '', expression);
      if (sign === 2) file.exported.push(second);
    } else if (first === 'import' && path !== undefined) file.imports.push(path);
    else if (first === 'mod') file.modules.set(second === '?' ? (tokens[2] ?? '') : second, path);
    if (first !== '[') attributes = '';
  }
  return file;
});
