import { COLOUR_CODE } from '@steward/protocol';
import fc from 'fast-check';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { withoutVoids, wrapped } from './wrap.ts';

const plain = (row) => row.replace(COLOUR_CODE, '').trimEnd();
const wrap = (rows, columns, cursor = null) => wrapped({ columns: 160, rows, cursor }, columns);

test('words hang under their bullet, and rules and gaps shrink', () => {
  const rows = ['● The totals differ by a cent', '', '─'.repeat(160), `left${' '.repeat(140)}right`];
  expect(wrap(rows, 20).rows.map(plain)).toEqual([
    '● The totals differ',
    '  by a cent',
    '',
    '─'.repeat(20),
    'left           right',
  ]);
});

test('a colour runs on into the next line, and the cursor stays behind what was typed', () => {
  expect(wrap(['\x1b[31m❯ one two three'], 10, { x: 16, y: 0 })).toEqual({
    columns: 10,
    rows: ['\x1b[31m❯ one two ', '\x1b[0m  \x1b[0m\x1b[31mthree  '],
    cursor: { x: 8, y: 1 },
  });
});

test('a cursor that the program paints is kept', () => {
  expect(wrap(['❯ hi\x1b[7m \x1b[0m   '], 10).rows[0]).toContain('❯ hi\x1b[7m \x1b[0m');
});

test('a void shrinks to two rows, and the cursor keeps its row', () => {
  const rows = ['said', '', '', '', '', '', '', '❯'];
  expect(withoutVoids({ columns: 80, rows, cursor: { x: 2, y: 6 } })).toEqual({
    columns: 80,
    rows: ['said', '', '', '', '❯'],
    cursor: { x: 2, y: 3 },
  });
});

test('whatever the rows, every line fits and no letter is lost', () => {
  const piece = fc.constantFrom('a', 'word', ' ', '      ', '\t', '─────', '● ', '界', 'e\u0301', '🎉', '\x1b[1;32m');
  const rows = fc.array(fc.string({ unit: piece, maxLength: 60, size: 'max' }), { maxLength: 4 });
  const lettersOf = (some) => some.join('').replace(COLOUR_CODE, '').replace(/[\s─]/g, '');
  const holds = (some, columns, x) => {
    const picture = wrap(['', ...some], columns, { x, y: 0 });
    expect(lettersOf(picture.rows)).toBe(lettersOf(some));
    expect(Math.max(picture.cursor.x + 1, ...picture.rows.map((row) => stringWidth(row)))).toBeLessThanOrEqual(columns);
  };
  fc.assert(fc.property(rows, fc.integer({ min: 10, max: 60 }), fc.nat(160), holds), { seed: 5, numRuns: 200 });
});
