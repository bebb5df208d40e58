import { expect, test } from 'vitest';
import { standingLines } from './digest-wording.ts';

const duty = (kind, name, text, tone, more = {}) => ({
  ...{ dutyId: name, kind, name, chip: { text, tone }, line: null, did: [], didMore: 0, ...more },
});
const told = (...standing) => standingLines({ standing }).map(({ title, text }) => `${title}: ${text}`);
const well = [
  duty('probe', 'site', 'Passing', 'proven'),
  duty('probe', 'backup', 'Passing', 'proven'),
  duty('rhythm', 'nightly', 'Done', 'neutral', { line: 'Nothing to report.' }),
  duty('world', 'world', 'In step', 'proven'),
];

test('standing work with no news is one line, and none is no line', () => {
  expect(told(...well)).toEqual(['No news: 2 probes passing, rhythm nightly done, the world in step']);
  expect(standingLines({})).toEqual([]);
});

test('a duty that did something or is in trouble has a line of its own, and what needs a person is first', () => {
  const deployed = duty('target', 'live', 'Live', 'proven', {
    did: ['Applying 1234567', '1234567 is live'],
    didMore: 4,
  });
  const broken = duty('procedure', 'reflect', 'Cannot run', 'needs_you', { line: 'No file', did: ['No file'] });
  expect(told(deployed, well[0], broken)).toEqual([
    'Procedure reflect: Cannot run · No file',
    'Target live: Live · Applying 1234567 → 1234567 is live · and 4 earlier',
    'The rest: probe site passing',
  ]);
});
