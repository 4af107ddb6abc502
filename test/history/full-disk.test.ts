import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect } from 'vitest';
import { test } from '../support/gate/test';
import { bundled } from '../support/history/bundle';
import { createStore } from '../support/history/store';

const scenario = bundled('full-disk.ts');

test.runIf(process.platform === 'linux')(
  'a full disk is reported, and what needed a snapshot is asked about',
  async ({ packageRoot }) => {
    const { folder } = createStore();
    const state = `${folder}/state`;
    const sandbox = ['--ro-bind', '/', '/', '--dev', '/dev', '--bind', folder, folder, '--unshare-net'];
    const smallDisk = ['--size', String(16 * 2 ** 20), '--perms', '0700', '--tmpfs', state];
    const { stdout } = await promisify(execFile)(
      'bwrap',
      [...sandbox, ...smallDisk, '--die-with-parent', process.execPath, scenario, packageRoot, state],
      { env: { PATH: process.env.PATH, HOME: folder, TMPDIR: folder } },
    );
    const full = expect.stringContaining('the disk is full');
    expect(JSON.parse(stdout)).toEqual({
      findings: [{ rule: 'no-snapshot', message: full }],
      denied: { code: 126, readme: '# Shop\n\nSells things.\n' },
      reads: Array(8).fill(0),
      approved: 'new\n',
      undo: { error: full, file: 'later work\n' },
      errors: expect.arrayContaining([full]),
      withRoom: 'passes',
      problems: [],
    });
  },
);
