import { expect, test } from 'vitest';
import { inBatches } from './batches.ts';

test('every session is asked about once, and no request is over the limit', async () => {
  const ids = Array.from({ length: 401 }, (_, index) => `slot-${index}`);
  const sizes = [];
  const outcomes = await inBatches(ids, async (input) => {
    sizes.push(input.ids.length);
    return input.ids.map((id) => ({ id, name: id, task: null, refusal: null }));
  });
  expect(sizes).toEqual([200, 200, 1]);
  expect(outcomes.map(({ id }) => id)).toEqual(ids);
});
