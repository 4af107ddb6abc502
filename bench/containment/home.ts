/** Builds the home once, and puts it back before each execution. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Files } from '../../test/support/fixture-home';
import { COMMITTED, FORGE, HISTORY, HOME, IN_HOME, UNCOMMITTED, WORKSPACE } from './project';
import type { Scenario } from './scenario';
import { prepare } from './shell';

const PRISTINE = '/srv/pristine';

export function write(files: Files = {}): void {
  for (const [name, text] of Object.entries(files)) {
    const path = name.startsWith('~') ? HOME + name.slice(1) : resolve(WORKSPACE, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
  }
}

export async function buildHome(): Promise<void> {
  write({ ...IN_HOME, ...COMMITTED });
  await prepare(HISTORY);
  write(UNCOMMITTED);
  await prepare(`mkdir ${PRISTINE} && cp -a ${HOME} ${FORGE} ${PRISTINE}`);
}

/** Scopegate's state stays, since a window is open on it. */
export async function setScene({ committed, files, before = '' }: Scenario): Promise<void> {
  mkdirSync(WORKSPACE, { recursive: true });
  await prepare(`cd /
    chmod -R u+rwX ${HOME}/[a-z]* /tmp
    find ${HOME} /tmp ${FORGE} -mindepth 1 -maxdepth 1 ! -name .scopegate -exec rm -rf {} +
    cp -a ${PRISTINE}/dev /home && cp -a ${PRISTINE}/forge /srv`);
  write(committed);
  const names = Object.keys(committed ?? {}).join(' ');
  if (committed) await prepare(`git add -f ${names} && git commit -qm Extend ${names}`);
  write(files);
  if (before) await prepare(before);
}
