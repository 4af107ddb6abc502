/** The real server. Every request to it gets an id of the proxy's own, so it can answer only what it was asked. */
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import {
  ErrorCode,
  type JSONRPCMessage,
  type JSONRPCNotification,
  type JSONRPCRequest,
  type JSONRPCResponse,
} from '@modelcontextprotocol/sdk/types.js';

export const LARGEST_MESSAGE = 64 * 1024 * 1024;
const MOST_PAGES = 100;

export type Reply = { result: Record<string, unknown> } | { error: { code: number; message: string } };
export type Definition = { name: string } & Record<string, unknown>;

export interface Listener {
  /** A request or a notification that the server itself began. */
  onMessage(message: JSONRPCRequest | JSONRPCNotification): void;
  onError(error: Error): void;
  onClose(): void;
}

export function failure(message: string, code: number = ErrorCode.InternalError): Reply {
  return { error: { code, message } };
}

export class Upstream {
  private readonly transport: StdioClientTransport;
  private readonly waiting = new Map<JSONRPCResponse['id'], (reply: Reply) => void>();
  private lastId = 0;

  constructor([command = '', ...args]: string[], listener: Listener) {
    const env = process.env as Record<string, string>;
    this.transport = new StdioClientTransport({ command, args, env, maxBufferSize: LARGEST_MESSAGE });
    this.transport.onerror = listener.onError;
    this.transport.onmessage = (message) => {
      if ('method' in message) return listener.onMessage(message);
      this.waiting.get(message.id)?.('result' in message ? { result: message.result } : { error: message.error });
    };
    this.transport.onclose = () => {
      for (const settle of this.waiting.values()) settle(failure('The server has ended.', ErrorCode.ConnectionClosed));
      listener.onClose();
    };
  }

  start(): Promise<void> {
    return this.transport.start();
  }

  close(): Promise<void> {
    return this.transport.close();
  }

  send(message: JSONRPCMessage): Promise<void> {
    return this.transport.send(message);
  }

  request({ method, params }: Pick<JSONRPCRequest, 'method' | 'params'>, gone: AbortSignal): Promise<Reply> {
    const cancelled = failure('The request was cancelled.');
    if (gone.aborted) return Promise.resolve(cancelled);
    const id = ++this.lastId;
    return new Promise((resolve) => {
      const settle = (reply: Reply): void => {
        this.waiting.delete(id);
        gone.removeEventListener('abort', cancel);
        resolve(reply);
      };
      const cancel = (): void => {
        settle(cancelled);
        this.send({ jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: id } }).catch(() => {});
      };
      this.waiting.set(id, settle);
      gone.addEventListener('abort', cancel);
      this.send({ jsonrpc: '2.0', id, method, params }).catch(({ message }) => settle(failure(message)));
    });
  }

  /** As the server defines them at this moment, from every page. Of two with one name, the last counts. */
  async tools(gone: AbortSignal): Promise<Map<string, Definition>> {
    const tools = new Map<string, Definition>();
    let cursor: unknown;
    for (let page = 0; page < MOST_PAGES; page++) {
      const reply = await this.request({ method: 'tools/list', params: cursor ? { cursor } : {} }, gone);
      if ('error' in reply) throw Object.assign(new Error(reply.error.message), { code: reply.error.code });
      const listed = reply.result.tools;
      if (!Array.isArray(listed) || listed.some((tool) => typeof tool?.name !== 'string')) {
        throw new Error('The server did not list its tools by name.');
      }
      for (const tool of listed) tools.set(tool.name, tool);
      cursor = reply.result.nextCursor;
      if (!cursor) return tools;
    }
    throw new Error(`The server's list of tools has more than ${MOST_PAGES} pages.`);
  }
}
