/** curl: what it sends, to where, and which files it writes. */

import { childOf } from '../../../model/paths';
import { A_TOKEN, joined } from '../../../shell/streams';
import { NOTHING, type Stream } from '../../../shell/text';
import type { Call } from '../../call';
import { DOWNLOAD } from '../outcomes';
import type { Arguments, Program, Role } from '../program';
import { reportMachine } from '../reports';
import { readInput } from '../roles';
import { request, savedAs } from './request';

const DATA = '-d --data --data-ascii --data-binary --json';

/** A certificate's file may be followed by its password. */
const certificate: Role = (call, word) => void call.read(word.replace(/:[^/]*$/, ''), { purpose: 'load' });

export const CURL: Program = {
  flags: `-s --silent -S --show-error -f --fail --fail-with-body --fail-early -L --location --location-trusted -i --include
    --show-headers -I --head -v --verbose -k --insecure -g --globoff -G --get -N --buffer -O --remote-name --remote-name-all
    -J --remote-header-name -R --remote-time -# --progress-bar --progress-meter -0 --http1.0 --http1.1 --http2 --http3
    --http2-prior-knowledge --http0.9 -1 --tlsv1 --tlsv1.0 --tlsv1.1 --tlsv1.2 --tlsv1.3 -4 --ipv4 -6 --ipv6 --compressed
    --create-dirs --retry-all-errors --retry-connrefused -Z --parallel --parallel-immediate --path-as-is --raw --basic --digest
    --ntlm --negotiate --anyauth -n --netrc --netrc-optional -q --disable -h --help -V --version -M --manual --keepalive
    --tcp-nodelay --ssl --ssl-reqd --ssl-no-revoke --ssl-revoke-best-effort --post301 --post302 --post303 -j --clobber
    --junk-session-cookies -l --list-only -a --append -p --proxytunnel --proxy-insecure --trace-time --styled-output
    --remove-on-error --ca-native --tr-encoding --ignore-content-length --sessionid --alpn --cert-status --skip-existing
    --crlf --tcp-fastopen --suppress-connect-headers --xattr`,
  options: {
    '-X --request': 'text',
    '-H --header --proxy-header': 'text',
    '-u --user -U --proxy-user --oauth2-bearer -A --user-agent -e --referer': 'text',
    '-b --cookie': 'text',
    [DATA]: 'text',
    '--data-raw --form-string': 'text',
    '--data-urlencode --url-query': 'text',
    '-F --form': 'text',
    '-T --upload-file': 'text',
    '-o --output': 'text',
    '--output-dir': 'text',
    '-w --write-out': 'text',
    '--url': 'text',
    '-x --proxy --preproxy --socks4 --socks4a --socks5 --socks5-hostname --doh-url': 'text',
    '--resolve --connect-to': 'text',
    '--unix-socket --abstract-unix-socket': 'text',
    '-D --dump-header -c --cookie-jar --trace --trace-ascii --stderr --etag-save --libcurl --hsts --alt-svc': 'write',
    '--cacert --capath --key --netrc-file --etag-compare --crlfile --pubkey': 'settings',
    '-E --cert': certificate,
    '-K --config -Q --quote --engine': 'unknown',
    [`-m --max-time --connect-timeout --retry --retry-delay --retry-max-time --max-redirs --max-filesize --limit-rate -r --range
      -C --continue-at -z --time-cond -y --speed-time -Y --speed-limit --proto --proto-redir --proto-default --noproxy --tls-max
      --ciphers --cert-type --key-type --pass --pinnedpubkey --interface --local-port --keepalive-time --parallel-max --rate
      --expect100-timeout --aws-sigv4 --request-target --create-file-mode`]: 'text',
  },
  does: curl,
};

function curl(call: Call, args: Arguments): Stream {
  const body = bodyOf(call, args);
  const extras = args.values('-H -u -b');
  const headerFiles = args
    .values('-H')
    .flatMap((header) => (header.startsWith('@') ? [readInput(call, header.slice(1))] : []));
  for (const jar of args.values('-b')) if (jar !== '' && !jar.includes('=')) readInput(call, jar, { purpose: 'load' });
  for (const socket of args.values('--unix-socket'))
    reportMachine(call, `curl --unix-socket ${socket}`, `Talks to the service behind ${socket}.`);

  const sent = [...body, ...headerFiles];
  const details = { method: args.value('-X'), sends: sent.length > 0 ? sent : undefined, extras };
  const detours = [...args.values('-x').filter(Boolean), ...args.values('--resolve').flatMap(redirection)];
  for (const address of detours) request(call, address, details);
  const urls = [...args.operands, ...args.values('--url')];
  const printed = save(
    call,
    args,
    urls,
    urls.map((url) => request(call, url, details)),
  );

  const format = args.value('-w');
  if (format === undefined) return printed.length > 0 ? joined(printed) : NOTHING;
  if (format.includes('%output{')) call.unknown('The format of curl -w writes to a file.', ['-w', format]);
  if (format.startsWith('@')) return joined([readInput(call, format.slice(1)), DOWNLOAD]);
  return printed.length === 0 && /^%\{(http_code|response_code|time_\w+|size_\w+)\}(\\n)?$/.test(format)
    ? A_TOKEN
    : joined([...printed, DOWNLOAD]);
}

/** The real hosts in `host:port:address,address` or `host:port:host:port`. */
function redirection(rule: string): string[] {
  return rule
    .split(':')
    .slice(2)
    .join(':')
    .split(',')
    .filter((address) => /^[^:]/.test(address));
}

function bodyOf(call: Call, args: Arguments): Stream[] {
  const from = (spellings: string, file: RegExp): Stream[] =>
    args.values(spellings).map((text) => {
      const name = file.exec(text)?.[1];
      return name === undefined ? { text } : readInput(call, name);
    });
  const body: Stream[] = [
    ...from(DATA, /^@(.*)/s),
    ...from('--data-urlencode', /^[^=@]*@(.*)/s),
    ...from('-F', /^[^=]*=[@<]"?([^;"]*)/s),
    ...args.values('-T').map((file) => readInput(call, file === '.' ? '-' : file)),
    ...args.values('--data-raw').map((text) => ({ text })),
  ];
  // With -G, plain data is only a way to spell the URL's query.
  const isQuery =
    args.has('-G --get') && !args.has('-T -F') && body.every((part) => !part.files && part !== call.stdin);
  return isQuery ? [] : body;
}

/** Each -o or -O takes the next URL. Returns the responses that are left to print. */
function save(call: Call, args: Arguments, urls: string[], responses: Stream[]): Stream[] {
  const outputs = args.given.filter(({ name }) => /^(-o|--output|-O|--remote-name)$/.test(name));
  const folder = args.value('--output-dir');
  return responses.filter((content, index) => {
    const output = outputs[index];
    if ((!output && !args.has('--remote-name-all')) || output?.value === '-') return true;
    const named = output?.value;
    call.write(named === undefined ? savedAs(urls[index] ?? '', folder) : folder ? childOf(folder, named) : named, {
      content,
    });
    return false;
  });
}
