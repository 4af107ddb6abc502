/** History is read in the gate's process too, so that the extension host holds none of it. */
import type { WorkerCalls } from '../../history/service';
import type { Call } from '../../model/calls';
import type { Packed } from '../../model/packed';
import type { HistoryCalls } from '../../model/panel';
import type { RemoteGate } from './remote';

export class RemoteHistory {
  readonly call = ((name, ...args) => this.gate.call('history', name, args)) as Call<WorkerCalls>;

  constructor(private readonly gate: RemoteGate) {}

  /** For an answer that is only passed on. */
  packed<Name extends keyof HistoryCalls>(
    name: Name,
  ): (...args: Parameters<HistoryCalls[Name]>) => Promise<Packed<ReturnType<HistoryCalls[Name]>>> {
    return (...args) => this.call('packed', name, args);
  }
}
