import fc from 'fast-check';
import { expect, test } from 'vitest';
import { harmless, table, toJson } from './output.ts';

test('text cannot move the cursor, set the clipboard or reverse a line', () => {
  expect(harmless('a\u001b]52;c;eA==\u0007\rb\u009b2J\u202ec\r\n\td')).toBe(
    'a\\u001b]52;c;eA==\\u0007\\u000db\\u009b2J\\u202ec\n\td',
  );
});

test('JSON holds no bare control character, and parses to the same text', () => {
  const text = fc.string({
    unit: fc.oneof(fc.string({ unit: 'binary', maxLength: 1 }), fc.constantFrom(...'\\"\r\u007f\u009b\u202e')),
  });
  fc.assert(
    fc.property(text, (value) => {
      expect(toJson(value)).not.toMatch(/[\p{Cc}\u202e]/u);
      expect(JSON.parse(toJson(value))).toBe(value);
    }),
    { seed: 1 },
  );
});

test('a table lines up wide characters, and keeps each item to one row', () => {
  const columns = { title: (title) => title, size: (title) => title.length };
  expect(table(['ログイン', 'two\nlines'], columns, 'None.').split('\n')).toEqual([
    'TITLE      SIZE',
    'ログイン   4',
    'two lines  9',
  ]);
  expect(table([], columns, 'None.')).toBe('None.');
});
