/** Names a released action in words that any shell can carry, and hand back to whichever process then listens. */

export interface Released {
  action: string;
  session: string;
  subagent?: string;
}

export function referenceTo({ action, session, subagent }: Released): string {
  return [
    action,
    ...(subagent ? [session, subagent] : [session]).map((id) => Buffer.from(id).toString('base64url')),
  ].join(' ');
}

export function readReference(reference: string): Released {
  const [action = '', ...encoded] = reference.split(' ');
  const [session = '', subagent] = encoded.map((id) => Buffer.from(id, 'base64url').toString());
  return { action, session, subagent };
}
