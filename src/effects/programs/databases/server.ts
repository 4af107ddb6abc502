/** What it means to send statements to a database server. */

import { isWild, showText } from '../../../shell/text';
import type { Call } from '../../call';
import { hostIn, isThisMachine } from '../network/hosts';
import { reportIrreversible, reportService, reportUnknownCode, reportUnknownValue } from '../reports';
import { distinct, type Impact } from './sql';

/** `address` is a host, a URL or a socket's path. Without one, the server is on this machine. */
export function reach(call: Call, address: string | undefined): string {
  const isLocal =
    !address || address.startsWith('/') || (hostIn(address) === '' && !isWild(address)) || isThisMachine(address);
  if (isLocal) return 'this machine';
  call.connect(address, 'shell');
  return showText(hostIn(address));
}

export function reportImpacts(call: Call, impacts: Impact[], place: string): void {
  for (const impact of distinct(impacts)) {
    if (impact.kind === 'destroys')
      reportIrreversible(call, `Drops data in a database on ${place}: ${impact.statement}`);
    else if (impact.kind === 'changes')
      reportService(call, `${call.name} on ${place}`, `Changes a database on ${place}: ${impact.statement}`);
    else reportUnfollowed(call, impact);
  }
}

export function reportUnfollowed(call: Call, impact: Impact): void {
  if (impact.kind === 'unknown') reportUnknownValue(call, `What ${call.name} is told to do`);
  if (impact.kind !== 'escapes') return;
  reportUnknownCode(call, `${call.name} may reach files or programs through: ${impact.statement}`);
}
