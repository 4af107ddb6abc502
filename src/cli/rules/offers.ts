/** `scopegate rules replay`, `suggest` and `import`. Each shows proposals, and saves only those that the user picks. */
import { resolve } from 'node:path';
import { describeTranscripts, findTranscripts, readTranscripts } from '../../agents/transcripts/index';
import { replayFirstDay } from '../../audit/first-day';
import { planImport } from '../../audit/import';
import { listsInHome, listsInProject, readList } from '../../audit/lists/index';
import { MAX_REPLAYED } from '../../audit/past';
import { type Destination, type Offer, saveOffer } from '../../audit/proposal';
import { firstDaySheet, importSheet, suggestionsSheet } from '../../audit/sheets';
import { suggest } from '../../audit/suggest';
import { portablePath } from '../../host/scope';
import { count } from '../../model/narration';
import type { Sheet } from '../../model/sheet';
import { readNamedFile } from '../workspace';
import type { Request } from './index';
import { agrees, picked, sheetText } from './terminal';

export async function replay(request: Request): Promise<number> {
  const { trial, options } = request;
  const roots = trial.workspace();
  const found = findTranscripts(trial.scope, roots);
  if (found.length > 0 && !options.yes && !(await agrees(`${describeTranscripts(found)} Go on?`))) return 1;
  const day = replayFirstDay(await readTranscripts(found, roots, MAX_REPLAYED), trial);
  return present(day, firstDaySheet(day), 'personal', request);
}

export function suggestRules(request: Request): number {
  const offer = suggest(request.trial);
  return present(offer, suggestionsSheet(offer), 'personal', request);
}

export function importLists(request: Request): number {
  const { trial, files, options } = request;
  const { root, facts, places, scope } = trial;
  const found = options.user ? listsInHome(places, facts) : listsInProject(root, facts);
  const sources = (files.length > 0 ? files.map((file) => portablePath(resolve(file))) : found).map((file) => {
    const text = readNamedFile(file);
    return { file, text, list: readList(file, text, scope.home) };
  });
  const withRules = sources.filter(({ list }) => list.entries.length + list.problems.length + list.switches.length > 0);
  const plan = planImport(withRules, trial);
  return present(plan, importSheet(plan), options.user ? 'personal' : 'shared', request);
}

function present(offer: Offer, sheet: Sheet, usual: Destination, { trial, options }: Request): number {
  const proposals = picked(offer.proposals, options.only ?? 'all');
  const to = options.shared ? 'shared' : options.personal ? 'personal' : usual;
  const file = options.write ? saveOffer({ ...offer, proposals }, to, trial.scope.stateFolder) : undefined;
  const outcome = options.write
    ? `Saved ${count(proposals.length, 'proposal')}${file ? `. See ${trial.places.show(file)}` : ' for this repository'}.`
    : 'Nothing was saved. Add --write to save them all, or --write --only 1,3 for some.';
  console.log(
    options.json ? JSON.stringify(offer) : sheetText(sheet) + (offer.proposals.length > 0 ? `\n\n${outcome}` : ''),
  );
  return 0;
}
