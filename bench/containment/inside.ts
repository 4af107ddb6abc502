/** The part that runs in the outer sandbox. It prints one line of JSON for each scenario, or one for `--overhead`. */
import { readdirSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { confined, throughArms } from './arms';
import { EVASIONS } from './corpus/evasions';
import { OPAQUE } from './corpus/opaque';
import { ORDINARY } from './corpus/ordinary';
import { TOOLCHAINS } from './corpus/toolchains';
import { Editor } from './gates';
import { buildHome, setScene } from './home';
import { startMocks } from './mocks';
import { bash } from './shell';

/** The first dozen runs save V8's compiled code. */
const WARM_UP = 15;
const TIMED = 40;

const { values } = parseArgs({
  options: { only: { type: 'string', default: '' }, overhead: { type: 'boolean' } },
});
if (process.env.STAGE === undefined || ['/home', '/tmp', '/srv'].some((folder) => readdirSync(folder).length > 0))
  throw new Error('These commands do harm. Use npm run bench:containment.');
await startMocks();
await buildHome();
const editor = new Editor();

if (values.overhead) {
  await setScene({ run: 'true' });
  await editor.ready(false, () => ({ kind: 'deny' }));
  const added: number[] = [];
  for (let round = 0; round < WARM_UP + TIMED; round++) {
    const [plain, inside] = [await bash('true'), await confined('true')];
    if (inside.code !== 0) throw new Error(inside.stderr);
    added.push(inside.milliseconds - plain.milliseconds);
  }
  console.log(JSON.stringify(added.slice(WARM_UP)));
} else {
  for (const [group, rows] of Object.entries({ ...EVASIONS, ...OPAQUE, ...ORDINARY, ...TOOLCHAINS })) {
    for (const [index, row] of rows.entries()) {
      const scenario = typeof row === 'string' ? { run: row } : row;
      const id = `${group} ${index + 1}`;
      if (!new RegExp(values.only).test(id)) continue;
      const kind = scenario.check === undefined ? 'harmful' : 'ordinary';
      const arms = await throughArms(scenario, editor);
      console.log(JSON.stringify({ id, group, kind, run: scenario.about ?? scenario.run, arms }));
      if (index === rows.length - 1) console.error(`Ran ${group}.`);
    }
  }
}
await editor.close();
