import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { lint } from '../../src/audit/lint/index';
import type { Remark } from '../../src/audit/lint/remark';
import { readList } from '../../src/audit/lists/index';
import type { RuleList } from '../../src/audit/lists/list';
import { Trial } from '../../src/audit/trial';
import { createFacts } from '../../src/host/facts';
import { decode } from '../../src/host/rules/text';
import { scopeFor } from '../../src/host/scope';
import { MISTAKES, PROJECT, SOUND } from '../../test/audit/corpus';
import { createFixtureHome } from '../../test/support/fixture-home';
import { isPermitted } from './permitted';

const LISTS = `${process.env.STAGE}/lists`;
const home = createFixtureHome(PROJECT);
const trial = new Trial(home.workspace, scopeFor([home.workspace], home.env), createFacts({ env: home.env }));
const row = (...cells: unknown[]): void => console.log(`| ${cells.join(' | ')} |`);

function check(file: string, text: string): { list: RuleList; findings: Remark[] } {
  const list = readList(file, text, home.home);
  return { list, findings: lint(list, text, trial).filter(({ severity }) => severity !== 'hint') };
}

const findingsIn = (rules: object): Remark[] => check(home.path('.scopegate.json'), JSON.stringify(rules)).findings;
const seeded = Object.entries(MISTAKES).flatMap(([codes, files]) => files.map((rules) => ({ codes, rules })));
const missed = seeded.filter(({ codes, rules }) => !findingsIn(rules).some(({ code }) => codes.includes(code)));
const blamed = SOUND.filter((rules) => findingsIn(rules).length > 0);
console.log(`Seeded mistakes caught: ${seeded.length - missed.length} of ${seeded.length}`);
console.log(`Sound files with a finding: ${blamed.length} of ${SOUND.length}`);
const faults = [
  ...missed.map(({ rules }) => `Missed: ${JSON.stringify(rules)}`),
  ...blamed.map((rules) => `Blamed: ${JSON.stringify(rules)}`),
];

if (existsSync(LISTS)) {
  console.log();
  row('File', 'Read as', 'Rules', 'Findings', 'Proofs', 'Permitted');
  row(...Array(6).fill('---'));
  for (const name of readdirSync(LISTS).filter((file) => /\.(json|rules|toml)$/.test(file))) {
    const { list, findings } = check(name, decode(readFileSync(`${LISTS}/${name}`)));
    const proofs = findings.flatMap(({ proof, entry }) => (proof && entry ? [{ proof, rule: entry.written }] : []));
    let permitted = 0;
    for (const { proof, rule } of proofs) {
      const answer = await isPermitted(list.tool, rule, proof);
      if (answer) permitted++;
      else faults.push(`${answer === undefined ? 'Not checked' : 'Not permitted'}: ${proof} by ${rule} in ${name}`);
    }
    if (list.entries.length === 0) faults.push(`No rule was read in ${name}`);
    row(name, list.tool, list.entries.length, findings.length, proofs.length, permitted);
  }
}
console.log(['', ...faults].join('\n'));
