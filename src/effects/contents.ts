/** What a read would yield. */
import { nameOf } from '../model/paths';
import { derived } from '../shell/streams';
import { ANY_TEXT, isKnown, NOTHING, type Stream, UNKNOWN } from '../shell/text';
import type { Trace } from './trace';

const DEVICE = /^\/(dev\/(null|zero|full|u?random|tty|std(in|out|err)|fd\/[^/]+)|proc\/(thread-)?self\/fd\/\d+)$/;
const STANDARD_INPUT = /^\/(dev\/stdin|(dev|proc\/[^/]+)\/fd\/0)$/;
/** A value from such a file could end up in a question or in history. */
const MAY_BE_SECRET = /^\.(?!gitignore$)|\.(env|pem|key)$|secret|credential|token|password|^id_/i;

/** Undefined unless the path is a stream, which is no file to be judged. */
export function deviceAt(trace: Trace, path: string, stdin: Stream): Stream | undefined {
  const isNull = path === '/dev/null' || (trace.scope.platform === 'win32' && /\/(dev\/null|nul)$/i.test(path));
  if (isNull) return NOTHING;
  if (!DEVICE.test(path)) return undefined;
  return STANDARD_INPUT.test(path) ? stdin : (trace.pipes.get(path) ?? ANY_TEXT);
}

/** The file as it would be at this point, though it is only opened if its text is needed. */
export function contentOf(trace: Trace, path: string): Stream {
  const node = trace.plan.disk.nodeAt(path);
  const stored = node ? node.from?.path : path;
  const files: Stream = { text: '', files: stored === undefined || stored === path ? [path] : [path, stored] };
  const content = node?.content;
  if (content) {
    return Object.assign(
      derived([files, content], () => content.text, content.someLines),
      { ownDiff: content.ownDiff },
    );
  }
  if (stored === undefined || node?.version !== undefined) return derived([files]);
  return derived([files], () => storedText(trace, stored) ?? UNKNOWN);
}

function storedText(trace: Trace, file: string): string | undefined {
  const { real } = trace.plan;
  const inWorkspace = trace.inWorkspace(file);
  if (MAY_BE_SECRET.test(nameOf(file)) || !(inWorkspace || trace.inTemp(file))) return undefined;
  const text = real.text(file);
  if (text === undefined || !isKnown(text)) return undefined;
  return inWorkspace && real.isIgnored(file) && !/^\d{1,7}\s*$/.test(text) ? undefined : text;
}
