/** What a shim or the launcher starts when no window answers. It speaks the channel's protocol, less the greeting. */
import { serveAlone } from '../server/alone';
import { encodeOutput, FieldReader, RequestReader } from '../server/wire';

export async function run(): Promise<number> {
  const fields = new FieldReader();
  const reader = new RequestReader();
  const line = { say: (): void => {}, gone: new AbortController().signal };
  for await (const chunk of process.stdin) {
    for (const field of fields.read(chunk)) {
      const request = reader.add(field);
      if (!request) continue;
      process.stdout.write(encodeOutput(await serveAlone(request, line, process.env)));
      return 0;
    }
  }
  throw new Error('The request was cut short.');
}
