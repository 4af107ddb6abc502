/** Finds secrets in text. A mask is as long as what it hides, so that offsets into the text still hold. */

const { raw } = String;

const NAME =
  'passw(?:or)?d|passphrase|[_-]pwd|[_-]pass|secret|token|credentials?|(?:api|access|private|secret|account|signing|encryption|license|master)[_-]?key|_key|[_-]auth';
const SUFFIX = raw`(?:[_-]?(?:base|value|key|id|\d+))?`;
const VALUE = raw`(?:\\?"([^"\n]{1,4096}?)\\?"|'([^'\n]{1,4096})'|([^\s"'\`;&|<>(),\\]+))`;
/** In prose, only a space ends a secret. */
const WORD = raw`(?:"([^"\n]{1,4096})"|'([^'\n]{1,4096})'|([^\s"']+))`;
const SAME_COMMAND = raw`\b[^\n;&|]{0,300}?\s`;
const PREFIXES = raw`gh[pousr]_|github_pat_|glpat-|npm_|hf_|pypi-|dop_v1_|shpat_|whsec_|xox[abeprs]-|xapp-|sk-|[sr]k_(?:live|test)_|AIza|ya29\.`;

/** A regular expression in three parts, whose first group that matches is the secret. */
type Pattern = [before: string, cue: string, after: string, flags?: 'i'];

const PATTERNS: Pattern[] = [
  ['-----BEGIN [A-Z ]{0,20}', 'PRIVATE KEY', raw`(?: BLOCK)?-----([\s\S]*?)(?:-----END|$)`],
  [raw`\b(`, PREFIXES, raw`(?=[\w-]{0,80}[A-Z\d])[\w-]{16,})`],
  [raw`\b(`, 'AKIA|ASIA', raw`[A-Z\d]{16})\b`],
  [raw`(?<![\w-])(`, 'eyJ', raw`[\w-]{8,}\.[\w-]{8,}\.[\w-]*)`],
  [raw`\b(`, raw`SG\.`, raw`[\w-]{16,64}\.[\w-]{16,})`],
  ['', raw`hooks\.slack`, raw`\.com/services/([\w/]+)`],
  ['', '://', raw`[^\s/:@"']{0,200}:([^\s/"']{1,500})@`],
  ['https?', '://', raw`([\w-]{20,500})@`],
  ['[?&]', '(?:key|sig|signature|x-amz-signature)=', raw`([^\s&"']+)`, 'i'],
  [raw`\b`, 'authorization|cookie', raw`\\?["']?: {0,4}\\?["']?(?:(?:bearer|basic|token) )?([^\n"'\\]+)`, 'i'],
  [raw`\b`, 'bearer ', raw`((?=[a-z]{0,40}[\d._-])[\w.~+/=-]{8,})`, 'i'],
  ['', NAME, raw`${SUFFIX}\\?["']?(?:=| = |: {0,4})${VALUE}`, 'i'],
  [
    raw`(?:\s--?[\w-]{0,30}?|\b(?:set|setenv|setx) (?:-\w{1,10} )?[\w./:-]{0,80}?)`,
    NAME,
    `${SUFFIX} (?!-)${VALUE}`,
    'i',
  ],
  [raw`\b`, 'password|passphrase|token|secret|key', raw` (?:is:? )?(?=["']?[^\s/]{0,40}\d)(?=[^\s/]{8})${WORD}`, 'i'],
  [raw`\b`, 'identified by|password', ` (?=')${VALUE}`, 'i'],
  [raw`\b`, 'curl|wget', raw`${SAME_COMMAND}(?:-[a-zA-Z]{0,5}u ?|--(?:proxy-)?user[ =])["']?[^\s:]{0,100}:([^\s"']+)`],
  [raw`\b`, raw`mysql\w{0,10}|mariadb`, `${SAME_COMMAND}-p${VALUE}`],
  [raw`\b`, 'sshpass|login|mongosh', `${SAME_COMMAND}-p ?${VALUE}`],
  [raw`\s-pass(?:in|out)? ["']?`, 'pass:', VALUE],
  [
    raw`\b(?:echo|printf) (?:-n |["']?%s["']? )?${VALUE} ?\|[^\n;&|]{0,300}?`,
    '--password-stdin|--with-token|sudo -S|gh secret set',
    '',
  ],
  [raw`\b`, 'redis-cli', `${SAME_COMMAND}-a ${VALUE}`],
  [raw`\b`, 'gh secret set', `${SAME_COMMAND}(?:-b|--body)[ =]${VALUE}`],
];

/** Most text has no cue, and compiling every pattern takes a new process longer than a verdict. */
const ANY_CUE = new RegExp([...new Set(PATTERNS.map(([, cue]) => cue))].join('|'), 'i');
let compiled: RegExp[] | undefined;

const SECRET_VARIABLE = new RegExp(raw`\$\{?\w{0,60}?(?:${NAME})${SUFFIX}\b`, 'i');
/** `$TOKEN` names a secret and is none. */
const NO_SECRET = /^(?:\$(?:[A-Z_][A-Z\d_]*|\{.*|\(.*)?|true|false|null|•+)$/;
/** A shorter one would match ordinary words elsewhere. */
const SHORTEST_REPEATED = 6;
const MOST_REPEATED = 50;

function secretsIn(text: string): [start: number, end: number][] {
  if (!ANY_CUE.test(text)) return [];
  compiled ??= PATTERNS.map(
    ([before, cue, after, flags = '']) => new RegExp(`${before}(?:${cue})${after}`, `dg${flags}`),
  );
  return compiled.flatMap((pattern) =>
    [...text.matchAll(pattern)].flatMap((match) => {
      const range = match.indices?.slice(1).find(Boolean);
      return range && !NO_SECRET.test(text.slice(...range)) ? [range] : [];
    }),
  );
}

export function mask(text: string): string {
  let masked = '';
  for (const [start, end] of secretsIn(text).sort((a, b) => a[0] - b[0])) {
    if (end <= masked.length) continue;
    masked += text.slice(masked.length, start);
    masked += '•'.repeat(end - masked.length);
  }
  return masked + text.slice(masked.length);
}

export function usesSecretVariable(shellText: string): boolean {
  return SECRET_VARIABLE.test(shellText);
}

/** A masker that also hides `secrets`, and those of `sources`, where they turn up with nothing around them to tell. */
export function maskerFor(sources: string[], secrets: string[]): (text: string) => string {
  const found = sources.flatMap((source) => secretsIn(source).map((range) => source.slice(...range)));
  const known = [...new Set([...found, ...secrets])]
    .filter((secret) => secret.length >= SHORTEST_REPEATED)
    .slice(0, MOST_REPEATED);
  return (text) => known.reduce((rest, secret) => rest.replaceAll(secret, '•'.repeat(secret.length)), mask(text));
}
