import { expect, test } from 'vitest';
import { asOneCard, readList } from './pasted-list.ts';

const titles = (text) => readList(text).map(({ title }) => title);
const NOTHING = { title: '', brief: '' };

test.each([
  'One\nTwo',
  '- One\n* Two\n',
  '• One\n•Two',
  '1. One\n2) Two',
  ' 9. One\n10. Two',
  '- [ ] One\n- [x] Two',
  '[ ] One\n☐ Two',
  'One\r\n\r\nTwo\r\n',
  'One\rTwo',
  '    - One\n    - Two',
  '\n- One\n-\n---\nTwo',
])('%j is two cards', (text) => {
  expect(readList(text)).toEqual([
    { title: 'One', brief: '' },
    { title: 'Two', brief: '' },
  ]);
});

test('what only looks like a marker stays in the title', () => {
  const lines = ['-v is ignored', '2.0 is broken', '*Bold* is lost', '[api] times out', '#12 came back'];
  expect(titles(lines.join('\n'))).toEqual(lines);
});

test('indented lines are the brief, and keep their own shape', () => {
  expect(readList('- One\r\n  Why\r\n\r\n  - deep\r\n    - deeper\r\n- Two\r\n\tTabbed')).toEqual([
    { title: 'One', brief: 'Why\n\n- deep\n  - deeper' },
    { title: 'Two', brief: 'Tabbed' },
  ]);
});

test('a heading is no card, and its words are kept', () => {
  expect(readList('Checkout:\n- One\n## Search\nTwo\n  Why')).toEqual([
    { title: 'One', brief: 'Listed under: Checkout' },
    { title: 'Two', brief: 'Why\n\nListed under: Search' },
  ]);
});

test('a line too long for a title is cut between characters, and kept whole in the brief', () => {
  const line = `${'x'.repeat(198)}🙂 and more`;
  expect(readList(`${line}\nTwo\twords`)).toEqual([
    { title: `${'x'.repeat(198)}…`, brief: line },
    { title: 'Two words', brief: '' },
  ]);
});

test('kept as one card, nothing pasted or typed is lost', () => {
  expect(asOneCard('Fix login\r\nIt hangs.', NOTHING)).toEqual({ title: 'Fix login', brief: 'It hangs.' });
  expect(asOneCard('- One\n- Two', NOTHING)).toEqual({ title: 'One', brief: '- One\n- Two' });
  expect(asOneCard('- One\n- Two', { title: 'Both', brief: 'Why' })).toEqual({
    title: 'Both',
    brief: 'Why\n\n- One\n- Two',
  });
});
