/** A folder outside the checkout where editors are installed once for all clones. */
import { existsSync, lstatSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const LONGEST_INSTALL_MS = 30 * 60_000;

export function cacheFolder() {
  const uid = process.getuid?.();
  const folder = resolve(process.env.SCOPEGATE_EDITOR_CACHE || join(tmpdir(), `scopegate-editors-${uid ?? 'user'}`));
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const found = lstatSync(folder);
  // Programs are run from here, and anyone can make a folder in temp first.
  if (uid !== undefined && (!found.isDirectory() || found.uid !== uid || found.mode & 0o022)) {
    throw new Error(`${folder} is not a folder that only you can change. Set SCOPEGATE_EDITOR_CACHE to one that is.`);
  }
  return folder;
}

/** The folder `name` in the cache, which `install` fills unless an earlier call finished doing so. */
export async function cached(name, install) {
  const folder = join(cacheFolder(), name);
  const finished = join(folder, '.installed');
  if (existsSync(finished)) return folder;
  const lock = `${folder}.lock`;
  await acquire(lock);
  try {
    if (existsSync(finished)) return folder;
    console.log(`Installing ${name} in ${folder}. This happens once.`);
    rmSync(folder, { recursive: true, force: true });
    await install(folder);
    writeFileSync(finished, '');
    return folder;
  } finally {
    rmSync(lock, { force: true });
  }
}

async function acquire(lock) {
  for (let attempt = 0; ; attempt++) {
    try {
      return writeFileSync(lock, String(process.pid), { flag: 'wx' });
    } catch (error) {
      if (error.code !== 'EEXIST') throw error;
    }
    if (isAbandoned(lock)) rmSync(lock, { force: true });
    else if (attempt === 0) console.log(`Waiting for another install, which holds ${lock}.`);
    await sleep(500);
  }
}

function isAbandoned(lock) {
  try {
    if (Date.now() - lstatSync(lock).mtimeMs > LONGEST_INSTALL_MS) return true;
    process.kill(Number(readFileSync(lock, 'utf8')) || process.pid, 0);
    return false;
  } catch (error) {
    return error.code === 'ESRCH';
  }
}
