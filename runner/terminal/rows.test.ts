import { TERMINAL_LIMITS, toViewer } from '@steward/protocol';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { changedRows, standaloneRows } from './rows.ts';

const screenOf = (rows) => ({ say: 'screen', columns: 80, height: 24, cursor: null, applicationKeys: false, rows });

test('a row starts with the colours that ran on into it, and no others', () => {
  expect(standaloneRows(['\x1b[1m\x1b[31ma\x1b[32m', 'b\x1b[0m', 'c']).slice(1)).toEqual([
    '\x1b[1m\x1b[32mb\x1b[0m',
    '\x1b[0mc',
  ]);
});

test('line drawing becomes its characters, and a link becomes its words', () => {
  const link = '\x1b]8;;https://example.com\x1b\\here\x1b]8;;\x1b\\';
  expect(standaloneRows(['\x0elq', `qk\x0f ${link}\r`])).toEqual(['┌─', '─┐ here']);
});

test('whatever is captured, a row holds only text and colours', () => {
  const piece = fc.constantFrom('\x1b', '[', ']', '6n', 'c', 'm', '31', '52;c;aGk=', '\x07', '\x9b', '\x90', '\\', 'é');
  const lines = fc.array(fc.string({ unit: piece }), { maxLength: 5 });
  const isAccepted = (some) => toViewer.safeParse(screenOf([...standaloneRows(some).entries()])).success;
  fc.assert(fc.property(lines, isAccepted), { seed: 5, numRuns: 500 });
  expect(toViewer.safeParse(screenOf([[0, '\x1b[6n']])).success).toBe(false);
});

test('a message holds only so much, and the rows that it left out come first in the next', () => {
  const rows = Array.from({ length: 6 }, (_, at) => String(at).repeat(TERMINAL_LIMITS.rowChars));
  const numbers = (first) => changedRows([], rows, first).map(([at]) => at);
  expect([numbers(0), numbers(4)]).toEqual([
    [0, 1, 2, 3],
    [4, 5, 0, 1],
  ]);
  expect(changedRows(['a', 'b'], ['a', 'c'], 0)).toEqual([[1, 'c']]);
});
