/** Finds secrets in text. A mask is as long as what it hides, so that offsets into the text still hold. */

const NAME = String.raw`(?:passw(?:or)?d|passphrase|[_-]pwd|[_-]pass|secret|token|credentials?|(?:api|access|private|secret|account|signing|encryption|license|master)[_-]?key|_key|[_-]auth)(?:[_-]?(?:base|value|key|id|\d+))?`;
const VALUE = String.raw`(?:\\?"([^"\n]{1,4096}?)\\?"|'([^'\n]{1,4096})'|([^\s"'\`;&|<>(),\\]+))`;
/** In prose, only a space ends a secret. */
const WORD = String.raw`(?:"([^"\n]{1,4096})"|'([^'\n]{1,4096})'|([^\s"']+))`;
const SAME_COMMAND = String.raw`\b[^\n;&|]{0,300}?\s`;

/** In each, the first group that matches is the secret. */
const PATTERNS = [
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----([\s\S]*?)(?:-----END|$)/dg,
  /\b((?:gh[pousr]_|github_pat_|glpat-|npm_|hf_|pypi-|dop_v1_|shpat_|whsec_|xox[abeprs]-|xapp-|sk-|[sr]k_(?:live|test)_|AIza|ya29\.)(?=[\w-]{0,80}[A-Z\d])[\w-]{16,})/dg,
  /\b((?:AKIA|ASIA)[A-Z\d]{16})\b/dg,
  /(?<![\w-])(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)/dg,
  /\b(SG\.[\w-]{16,64}\.[\w-]{16,})/dg,
  /hooks\.slack\.com\/services\/([\w/]+)/dg,
  /:\/\/[^\s/:@"']{0,200}:([^\s/"']{1,500})@/dg,
  /https?:\/\/([\w-]{20,500})@/dg,
  /[?&](?:key|sig|signature|x-amz-signature)=([^\s&"']+)/dgi,
  /\b(?:authorization|cookie)\\?["']?: {0,4}\\?["']?(?:(?:bearer|basic|token) )?([^\n"'\\]+)/dgi,
  /\bbearer ((?=[a-z]{0,40}[\d._-])[\w.~+/=-]{8,})/dgi,
  new RegExp(String.raw`${NAME}\\?["']?(?:=| = |: {0,4})${VALUE}`, 'dgi'),
  new RegExp(
    String.raw`(?:\s--?[\w-]{0,30}?|\b(?:set|setenv|setx) (?:-\w{1,10} )?[\w./:-]{0,80}?)${NAME} (?!-)${VALUE}`,
    'dgi',
  ),
  new RegExp(
    String.raw`\b(?:password|passphrase|token|secret|key) (?:is:? )?(?=["']?[^\s/]{0,40}\d)(?=[^\s/]{8})${WORD}`,
    'dgi',
  ),
  new RegExp(String.raw`\b(?:identified by|password) (?=')${VALUE}`, 'dgi'),
  new RegExp(
    String.raw`\b(?:curl|wget)${SAME_COMMAND}(?:-[a-zA-Z]{0,5}u ?|--(?:proxy-)?user[ =])["']?[^\s:]{0,100}:([^\s"']+)`,
    'dg',
  ),
  new RegExp(String.raw`\b(?:mysql\w{0,10}|mariadb)${SAME_COMMAND}-p${VALUE}`, 'dg'),
  new RegExp(String.raw`\b(?:sshpass|login|mongosh)${SAME_COMMAND}-p ?${VALUE}`, 'dg'),
  new RegExp(String.raw`\s-pass(?:in|out)? ["']?pass:${VALUE}`, 'dg'),
  new RegExp(
    String.raw`\b(?:echo|printf) (?:-n |["']?%s["']? )?${VALUE} ?\|[^\n;&|]{0,300}?(?:--password-stdin|--with-token|sudo -S|gh secret set)`,
    'dg',
  ),
  new RegExp(String.raw`\bredis-cli${SAME_COMMAND}-a ${VALUE}`, 'dg'),
  new RegExp(String.raw`\bgh secret set${SAME_COMMAND}(?:-b|--body)[ =]${VALUE}`, 'dg'),
];

const SECRET_VARIABLE = new RegExp(String.raw`\$\{?\w{0,60}?${NAME}\b`, 'i');
/** `$TOKEN` names a secret and is none. */
const NO_SECRET = /^(?:\$(?:[A-Z_][A-Z\d_]*|\{.*|\(.*)?|true|false|null|•+)$/;
/** A shorter one would match ordinary words elsewhere. */
const SHORTEST_REPEATED = 6;
const MOST_REPEATED = 50;

/** Each pattern needs one of these. Most text has none, and compiling them all takes a new process longer than a verdict. */
const HINT =
  /pass|pwd|secret|token|credential|key|auth|cookie|bearer|sig|:\/\/|slack|identified|curl|wget|mysql|mariadb|login|mongosh|redis|eyJ|SG\.|A[KS]IA|AIza|ya29|gh[pousr]_|pat[_-]|npm_|hf_|pypi-|dop_|whsec_|xox|xapp|[sr]k[_-]|sudo -S/i;

function secretsIn(text: string): [start: number, end: number][] {
  if (!HINT.test(text)) return [];
  return PATTERNS.flatMap((pattern) =>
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
