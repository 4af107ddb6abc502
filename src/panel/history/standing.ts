import type { ActionRow, Standing } from '../../model/timeline';

interface IconChoice {
  name: string;
  tone: string;
  label: string;
}

const KINDS = { command: 'terminal', file: 'file', fetch: 'globe', load: 'plug', tool: 'tools' };

const STANDINGS: Record<Exclude<Standing, 'passed'>, IconChoice> = {
  approved: { name: 'pass', tone: 'good', label: 'Approved' },
  refused: { name: 'circle-slash', tone: 'bad', label: 'Denied' },
  watched: { name: 'eye', tone: 'caution', label: 'Would have been held' },
  undecided: { name: 'question', tone: 'caution', label: 'Not answered' },
};

/** Each standing has its own shape, so colour is never the only sign. */
export function standingIcon({ standing, kind, changed }: ActionRow): IconChoice {
  if (standing !== 'passed') return STANDINGS[standing];
  return { name: kind === 'file' && changed > 0 ? 'edit' : KINDS[kind], tone: 'muted', label: 'Passed' };
}
