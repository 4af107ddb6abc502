/** The SDK's own client, talking through the installed `scopegate mcp` to the server of server.mjs. */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import type { World } from '../gate/world';

export const SERVER = join(process.cwd(), 'test/support/mcp/server.mjs');

export const tool = (name: string, description = `Does ${name}.`, properties: object = {}) => ({
  name,
  description,
  inputSchema: { type: 'object', properties },
});

export const TOOLS = ['search_notes', 'read_file', 'write_file'].map((name) => tool(name));

export class Notes {
  client!: Client;
  readonly file: string;

  constructor(private readonly world: World) {
    this.file = world.files.path('~/notes-server.json');
    this.define(TOOLS);
  }

  define(tools: object[], instructions?: string): void {
    this.world.files.write({ [this.file]: JSON.stringify({ tools, instructions }) });
  }

  /** What reached the server. */
  log(kind: 'start' | 'call'): Record<string, unknown>[] {
    const lines = existsSync(`${this.file}.log`) ? readFileSync(`${this.file}.log`, 'utf8').trim().split('\n') : [];
    return lines.map((line) => JSON.parse(line)).filter((entry) => kind in entry);
  }

  commandLine({ options = [] as string[], args = [] as string[] } = {}): string[] {
    const proxy = [join(this.world.stateFolder, 'bin/scopegate'), 'mcp', '--name', 'notes', ...options];
    return [...proxy, '--', process.execPath, SERVER, this.file, ...args];
  }

  async connect(more: { options?: string[]; args?: string[]; env?: object } = {}): Promise<void> {
    await this.close();
    const [command = '', ...args] = this.commandLine(more);
    const { env, workspace: cwd } = this.world.files;
    this.client = new Client({ name: 'tester', version: '1.0.0' });
    const transport = new StdioClientTransport({ command, args, cwd, env: { ...env, ...more.env }, stderr: 'ignore' });
    await this.client.connect(transport);
  }

  /** Starts it for the first time, and allows it and its tools. */
  async pin(more: Parameters<Notes['connect']>[0] = {}): Promise<void> {
    await Promise.all([this.connect(more), this.world.answer('once')]);
    await Promise.all([this.names(), this.world.answer('once')]);
  }

  async names(): Promise<string[]> {
    return (await this.client.listTools()).tools.map(({ name }) => name);
  }

  async call(name: string, input: object = {}, options = {}): Promise<string> {
    const { content } = await this.client.callTool({ name, arguments: { ...input } }, undefined, options);
    return (content as { text: string }[])[0]?.text ?? '';
  }

  async close(): Promise<void> {
    await this.client?.close();
  }
}
