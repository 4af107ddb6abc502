/** An HTTP request, whichever program makes it. */

import { childOf, nameOf } from '../../../model/paths';
import { isKnown, isWild, type Stream, TOKEN } from '../../../shell/text';
import type { Call } from '../../call';
import { DOWNLOAD } from '../outcomes';
import { reportIrreversible } from '../reports';
import { isThisMachine } from './hosts';

export interface Request {
  method?: string;
  /** Present if the request has a body. */
  sends?: Stream[];
  /** Headers and the like, which go out with any request. */
  extras?: string[];
}

const PROXY_VARIABLES = ['http_proxy', 'https_proxy', 'all_proxy', 'HTTP_PROXY', 'HTTPS_PROXY', 'ALL_PROXY'];

/** Returns the response. */
export function request(call: Call, url: string, { method = 'GET', sends, extras = [] }: Request): Stream {
  const file = /^file:(?:\/\/[^/]*)?(.*)$/is.exec(url)?.[1];
  if (file !== undefined) return localFile(call, file, sends !== undefined);
  const isWeb = !/^(?!https?:|ftps?:|wss?:)[a-z][\w+.-]*:\/\//i.test(url);
  const onlyAsks = isWeb && !sends && /^(GET|HEAD|OPTIONS)$/i.test(method) && ![url, ...extras].some(isWild);
  for (const address of [url, ...PROXY_VARIABLES.flatMap((name) => call.env(name) || [])]) {
    call.connect(address, onlyAsks ? 'fetch' : 'send', sends);
  }
  if (/^DELETE$/i.test(method) && !isThisMachine(url))
    reportIrreversible(
      call,
      `Asks the server to delete ${url.replace(/\/\/[^/]*@|\?.*/gs, (part) => (part[0] === '/' ? '//' : ''))}.`,
    );
  return DOWNLOAD;
}

function localFile(call: Call, path: string, isUpload: boolean): Stream {
  if (/[%{[]/.test(path)) call.unknown('Scopegate cannot tell which file an escaped address names.', ['file:']);
  if (isUpload) call.write(path);
  return call.read(path);
}

/** Where a download that is named after its URL lands. */
export function savedAs(url: string, folder = '.'): string {
  const name = nameOf(url.replace(/^[a-z]+:\/\/[^/]*|[?#].*/gis, '')) || 'index.html';
  return childOf(folder, isKnown(name) ? name : TOKEN);
}
