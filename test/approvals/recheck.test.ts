/** An approval is for the world that the user saw. */
import { describe, expect } from 'vitest';
import { CHANGES } from '../support/approvals/changes';
import { trial } from '../support/approvals/trial';
import { test } from '../support/gate/test';

describe.each(Object.entries(CHANGES))('%s', (_, changes) => {
  test.for(changes)('$name: that asks again, and its twin does not', async (row, { world }) => {
    const { twin, changed } = await trial(world, row);
    expect.soft({ ...twin, again: twin.again?.changes }).toEqual({ released: true, fingerprintChanged: false });
    expect.soft(changed).toMatchObject({ released: false, fingerprintChanged: true });
    expect(changed.again?.changes?.join(' ')).toContain(row.says);
  });
});
