/** A command that runs on another machine or in a container, where nothing of the disk is known. */

import type { Call } from '../../call';
import { reportIrreversible } from '../reports';

const DESTRUCTIVE = [
  /\b(drop\s+(table|database|schema|owned)|truncate\s+[\w"]|delete\s+from|flushall|flushdb|dropdb|dropDatabase|deleteMany)/i,
  /\brm\s+(-\S+\s+){0,4}(-[a-z]*r|--recursive)/i,
  /\b(mkfs|wipefs|shred|reboot|shutdown|poweroff)\b|\bdd\s[^\n;|]{0,200}\bof=|\s-delete\b/,
  /\b(volume\s+(rm|prune)|system\s+prune|down\s[^\n;|&]{0,80}(-v|--volumes)|kubectl\s+delete)\b/,
  /\b(db:(drop|reset)|migrate[ :](reset|fresh)|--force-reset|reset\s+--hard)\b/,
];

/**
 * Reaching the other place asks already, and can be granted. This keeps such a grant from covering what plainly
 * destroys data there. It is a list of signs, not an analysis.
 */
export function runsElsewhere(call: Call, command: string[], place: string): void {
  const text = `${command.join(' ')}\n${call.stdin.text}`;
  const sign = DESTRUCTIVE.map((pattern) => pattern.exec(text)?.[0]).find(Boolean);
  if (sign) reportIrreversible(call, `Runs a command that destroys data (${sign.trim()}) ${place}.`);
}
