/** Runs a program in bubblewrap, under `keeper.pl`, and serves that from outside. */

import { type ChildProcess, spawn } from 'node:child_process';
import type { Server, Socket } from 'node:net';
import { constants } from 'node:os';
import type { Writable } from 'node:stream';
import { type Bubblewrap, NAMESPACE_ADVICE } from '../availability';
import { withProxy } from '../environment';
import { type Ending, type Launch, NoSandbox, RELAYED_SIGNALS, relayingSignals } from '../sandbox';
import { ISOLATION } from './isolation';
import keeperSource from './keeper.pl' with { type: 'text' };
import { mountOptions } from './mounts';
import { forwardOut, isListenedOn, Published } from './ports';
import { ARCHITECTURES, seccompSettings } from './seccomp';

/** Inside the sandbox, and above the ports that Linux hands out. */
const PROXY_PORT = 61_080;
const FIRST_INPUT = 4;
const [KEEPER, SETTINGS] = ['/run/scopegate/keeper.pl', '/run/scopegate/settings'];

export function runInBubblewrap({ bwrap, perl }: Bubblewrap, launch: Launch): Promise<Ending> {
  const { plan, argv, cwd, env } = launch;
  const architecture = ARCHITECTURES[process.arch];
  if (!architecture) throw new NoSandbox(`Confinement needs an x64 or arm64 processor, and this is ${process.arch}.`);
  const settings = [
    ['proxy', `${PROXY_PORT}`],
    ...seccompSettings(architecture),
    ...plan.guarded.map((path) => ['guard', path]),
    ...Object.entries(withProxy(env, PROXY_PORT)).map(([name, value]) => ['env', `${name}=${value}`]),
  ];
  const files = [
    { path: KEEPER, text: keeperSource },
    { path: SETTINGS, text: fields(settings.flat()) },
    ...plan.standIns,
  ];
  const dataOptions = files.flatMap(({ path }, index) => ['--ro-bind-data', `${FIRST_INPUT + 1 + index}`, path]);
  const options = [...ISOLATION, ...mountOptions(plan, dataOptions), '--chdir', cwd];
  const inputs = [fields(options), ...files.map(({ text }) => text)];

  // Ctrl+C reaches bubblewrap too, which would take the program down before it could tidy up.
  const shielded = `trap '' ${RELAYED_SIGNALS.map((signal) => signal.slice(3)).join(' ')}; exec "$@"`;
  const command = [bwrap, '--args', `${FIRST_INPUT}`, perl, KEEPER, SETTINGS, ...argv];
  const child = spawn('/bin/sh', ['-c', shielded, 'sh', ...command], {
    env: {},
    stdio: ['inherit', 'inherit', 'inherit', 'ipc', ...inputs.map(() => 'pipe' as const)],
  });
  inputs.forEach((text, index) => {
    // If bubblewrap has gone, its exit says so.
    (child.stdio[FIRST_INPUT + index] as Writable).on('error', () => {}).end(text);
  });
  const order = (text: string): void => void child.send(text, () => {});
  return relayingSignals(serve(child, launch, order), (signal) => order(`signal ${signal.slice(3)}`));
}

function serve(child: ChildProcess, launch: Launch, order: (text: string) => void): Promise<Ending> {
  const published = new Published((port) => order(`dial ${port}`));
  let started = false;
  let ending: Ending | undefined;

  const knock = async (port: number): Promise<void> => {
    const opens = (await isListenedOn(port)) && (await launch.mayReachPort(port));
    order(`${opens ? 'open' : 'shut'} ${port}`);
  };
  const accept = (port: number, client: Socket): void =>
    port === PROXY_PORT ? launch.onProxyClient(client) : forwardOut(client, port);

  child.on('message', (message: string, handle) => {
    const [kind, subject = '', detail] = message.split(' ');
    const bytes = Buffer.from(subject, 'hex');
    if (kind === 'started') started = true;
    if (kind === 'ended') {
      ending = { ...endingOf(Number(subject)), cutShort: detail === 'early' };
      order('leave now');
    }
    if (kind === 'port') (handle as Server).on('connection', (client) => accept(Number(subject), client));
    if (kind === 'knock') void knock(Number(subject));
    if (kind === 'listening') published.add(Number(subject));
    if (kind === 'dialled') published.dialled(handle as Socket | undefined);
    if (kind === 'write') launch.onBlocked({ kind: 'write', target: bytes.toString() });
    if (kind === 'lookup') launch.onBlocked({ kind: 'lookup', target: 'DNS' });
    if (kind === 'direct') launch.onBlocked({ kind: 'direct', target: addressOf(bytes) });
  });
  return new Promise((resolve, reject) => {
    child.on('error', reject).on('close', () => {
      if (started) resolve(ending ?? { signal: 'SIGKILL' });
      else reject(new NoSandbox(`The sandbox did not start, for the reason above. ${NAMESPACE_ADVICE}`));
    });
  });
}

function fields(values: string[]): string {
  return values.map((value) => `${value}\0`).join('');
}

/** From a status as `wait` gives it. */
function endingOf(status: number): Ending {
  const number = status & 0x7f;
  if (number === 0) return { code: status >> 8 };
  const signal = Object.entries(constants.signals).find(([, value]) => value === number)?.[0];
  return signal ? { signal: signal as NodeJS.Signals } : { code: 128 + number };
}

/** From a port and an address, as they are on the wire. */
function addressOf(bytes: Buffer): string {
  const address = bytes.subarray(2);
  const host = address.length === 4 ? address.join('.') : `[${address.toString('hex').replace(/.{4}(?!$)/g, '$&:')}]`;
  return `${host}:${bytes.readUInt16BE()}`;
}
