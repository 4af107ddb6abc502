import { connectVisit } from './confined';
import { hookVisit } from './hook-visit';
import { mcpVisit } from './mcp-visit';
import { planVisit } from './planning';
import type { Reception, Visit } from './reception';
import { CommandVisit, exitVisit } from './shim-visit';
import type { Request } from './wire';

export function visitFor(request: Request, reception: Reception): Visit {
  if (request.kind === 'hook') return hookVisit(request, reception);
  if (request.kind === 'connect') return connectVisit(request, reception);
  if (request.kind === 'plan') return planVisit(request, reception);
  if (request.kind === 'mcp') return mcpVisit(request, reception);
  return request.kind === 'exit' ? exitVisit(request, reception) : new CommandVisit(request, reception);
}
