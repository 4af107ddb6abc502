/** HTTP clients other than curl. */

import { joined } from '../../../shell/streams';
import { isFed, NOTHING, type Stream } from '../../../shell/text';
import type { Call } from '../../call';
import { DOWNLOAD } from '../outcomes';
import type { Arguments, Programs } from '../program';
import { readInput } from '../roles';
import { request, savedAs } from './request';

export const WEB: Programs = {
  wget: {
    flags: `-q --quiet -v --verbose -nv -nc -nd -nH -np -c --continue -N --timestamping -S --server-response --spider -4 -6
      --check-certificate --show-progress --clobber --content-disposition -r --recursive -m --mirror -p --page-requisites
      -k --convert-links -E --adjust-extension --parent --directories --host-directories --https-only --retry-connrefused
      --cache --cookies --hsts --proxy -V -h -d --debug --content-on-error`,
    options: {
      '-O --output-document': 'text',
      '-P --directory-prefix': 'text',
      '-o --output-file --save-cookies': 'write',
      '-a --append-output': 'append',
      '--post-data --body-data': 'text',
      '--post-file --body-file': 'text',
      '--method': 'text',
      '--header -U --user-agent --user --password --http-user --http-password --referer': 'text',
      '--load-cookies --ca-certificate --certificate --private-key': 'settings',
      '-i --input-file -e --execute --config --use-askpass': 'unknown',
      [`-t --tries -T --timeout -w --wait --waitretry --connect-timeout --read-timeout --dns-timeout --limit-rate --progress
        --max-redirect -l --level -A --accept -R --reject --cut-dirs --secure-protocol --retry-on-http-error`]: 'text',
    },
    does: wget,
  },
  'http https xh xhs': {
    flags: `-j --json -f --form --multipart -h --headers -b --body -m --meta -v --verbose -q --quiet -S --stream -d --download
      -c --continue -F --follow -I --ignore-stdin --check-status --offline --all --chunked --path-as-is`,
    options: {
      '-o --output': 'text',
      '--raw': 'text',
      '-a --auth': 'text',
      '-A --auth-type -p --print --pretty -s --style --timeout --verify --max-redirects --default-scheme': 'text',
      '--cert --cert-key': 'settings',
    },
    does: httpie,
  },
  'aria2c axel': {
    flags: '-c --continue -q --quiet',
    options: { '-d --dir': 'folder', '-o --out --output': 'text', '-x -s -j -k -n': 'text' },
    does(call, args) {
      for (const url of args.operands)
        call.write(args.value('-o') ?? savedAs(url), { content: request(call, url, {}) });
    },
  },
  'ab hey wrk oha autocannon': {
    flags: '-k -q -l -r --latency --no-tui',
    options: { '-n -c -t -d -z -H -T --connections --duration --threads': 'text', '-m --method': 'text' },
    does: (call, args) =>
      joined(args.operands.map((url) => request(call, url, { method: args.value('-m'), sends: [] }))),
  },
};

function wget(call: Call, args: Arguments): Stream {
  const body = [
    ...args.values('--post-data').map((text) => ({ text })),
    ...args.values('--post-file').map((file) => call.read(file)),
  ];
  const details = {
    method: args.value('--method'),
    sends: body.length > 0 ? body : undefined,
    extras: args.values('--header'),
  };
  const output = args.value('-O');
  for (const url of args.operands) {
    const content = request(call, url, details);
    if (output === '-' || args.has('--spider')) continue;
    if (output === undefined && args.has('-r --recursive -m --mirror -p --page-requisites')) {
      call.write(args.value('-P') ?? '.', { how: 'edit', recursive: true, content });
    } else call.write(output ?? savedAs(url, args.value('-P')), { content });
  }
  return output === undefined ? NOTHING : DOWNLOAD;
}

function httpie(call: Call, args: Arguments): Stream | undefined {
  const hasMethod =
    args.operands.length > 1 && /^[A-Za-z]+$/.test(args.operands[0] ?? '') && args.operands[0] !== 'localhost';
  const [address, ...items] = args.operands.slice(hasMethod ? 1 : 0);
  if (address === undefined) return undefined;
  const url = /^:(?!\/\/)/.test(address)
    ? `localhost${address.replace(/^:(?!\d)/, '')}`
    : address.replace(/^:\/\//, '');
  const body = [...items, ...args.values('--raw').map((text) => `=${text}`)].flatMap((item): Stream[] => {
    const [, separator, value = ''] = /(:=@|==@|=@|:@|:=|==|[=@:])(.*)/s.exec(item) ?? [];
    if (separator?.endsWith('@')) return [readInput(call, value.replace(/;type=.*/, ''))];
    return separator === ':' || separator === '==' ? [] : [{ text: value }];
  });
  if (isFed(call.stdin) && !args.has('-I --ignore-stdin')) body.push(call.stdin);
  const method = hasMethod ? args.operands[0] : undefined;
  const content = request(call, url, {
    method,
    sends: body.length > 0 ? body : undefined,
    extras: [...items, ...args.values('-a')],
  });
  const output = args.value('-o') ?? (args.has('-d --download') ? savedAs(url) : undefined);
  if (output !== undefined) call.write(output, { content });
  return content;
}
