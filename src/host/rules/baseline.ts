/**
 * What was last in force for each rules file, kept in the state folder. It stands in for a broken file, and is what a
 * loosening is measured against.
 */
import { createHash, randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Rule, STANCES, SUBJECTS } from '../../model/rules';

const VERSION = 1;

function baselineFile(stateFolder: string, file: string): string {
  return join(stateFolder, 'accepted', `${createHash('sha256').update(file).digest('hex').slice(0, 32)}.json`);
}

/** Undefined if there is none. Throws if there is one that cannot be used, since it may have held a denial. */
export function readBaseline(stateFolder: string, file: string): Rule[] | undefined {
  const path = baselineFile(stateFolder, file);
  try {
    const stored = JSON.parse(readFileSync(path, 'utf8'));
    if (stored.v === VERSION && stored.rules.every(isRule)) return stored.rules;
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '')) return undefined;
  }
  throw new Error(`The record of what you accepted (${path}) is damaged, or from a newer Scopegate. Delete it.`);
}

export function writeBaseline(stateFolder: string, file: string, rules: Rule[]): void {
  const path = baselineFile(stateFolder, file);
  const draft = `${path}.${randomUUID()}`;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(draft, `${JSON.stringify({ v: VERSION, file, rules }, null, 2)}\n`, { mode: 0o600 });
  renameSync(draft, path);
}

function isRule(rule: Rule): boolean {
  return STANCES.includes(rule.stance) && SUBJECTS.includes(rule.subject) && typeof rule.match === 'string';
}
