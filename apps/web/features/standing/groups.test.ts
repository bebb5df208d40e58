import { expect, test } from 'vitest';
import { groupsOf } from './groups.ts';

test('what needs a person is first in its group, and its group is first', () => {
  const duty = (kind, name, tone = 'proven') => ({ kind, name, chip: { tone } });
  const all = [duty('target', 'live'), duty('probe', 'a'), duty('probe', 'b', 'needs_you'), duty('world', 'w')];
  expect(groupsOf(all).map(({ duties }) => duties.map(({ name }) => name))).toEqual([['b', 'a'], ['live'], ['w']]);
});
