/** Typed calls over a message port: from the panel to the extension, and from there to the history worker. */

type Signature<Api, Name extends keyof Api> = Api[Name] extends (...args: infer Args) => infer Result
  ? { args: Args; result: Awaited<Result> }
  : never;

export type Call<Api> = <Name extends keyof Api & string>(
  name: Name,
  ...args: Signature<Api, Name>['args']
) => Promise<Signature<Api, Name>['result']>;

export type Handlers<Api> = {
  [Name in keyof Api]: (
    ...args: Signature<Api, Name>['args']
  ) => Signature<Api, Name>['result'] | PromiseLike<Signature<Api, Name>['result']>;
};

export interface Request {
  type: 'request';
  id: number;
  name: string;
  args: unknown[];
}

export interface Reply {
  type: 'reply';
  id: number;
  value?: unknown;
  error?: string;
}

export interface Caller<Api> {
  call: Call<Api>;
  settle(reply: Reply): void;
  /** The other side has gone. */
  abandon(error: string): void;
}

export function createCaller<Api>(send: (request: Request) => void): Caller<Api> {
  const waiting = new Map<number, (reply: Reply) => void>();
  let last = 0;
  const settle = (reply: Reply): void => {
    waiting.get(reply.id)?.(reply);
    waiting.delete(reply.id);
  };
  return {
    settle,
    call: (name, ...args) =>
      new Promise((resolve, reject) => {
        waiting.set(++last, ({ value, error }) => (error ? reject(new Error(error)) : resolve(value as never)));
        send({ type: 'request', id: last, name, args });
      }),
    abandon: (error) => {
      for (const id of waiting.keys()) settle({ type: 'reply', id, error });
    },
  };
}

export async function replyTo<Api>(handlers: Handlers<Api>, { id, name, args }: Request): Promise<Reply> {
  try {
    if (!Object.hasOwn(handlers, name)) throw new Error(`There is no call named ${name}.`);
    return { type: 'reply', id, value: await handlers[name as keyof Api](...(args as never)) };
  } catch (error) {
    return { type: 'reply', id, error: (error instanceof Error && error.message) || String(error) };
  }
}
