import { expect, test } from 'vitest';
import { spellInvisible, startOf } from './diff.ts';

test('what could hide or reorder code is spelled out, and tabs, scripts and emoji are left alone', () => {
  expect(spellInvisible('if (\u202Eadmin\u200B)\u00A0\x1B\n')).toBe(
    'if (<U+202E>admin<U+200B>)<U+00A0><U+001B><U+000A>',
  );
  expect(spellInvisible('a\uFE0F\u{E0041}')).toBe('a<U+FE0F><U+E0041>');
  const ordinary = '\tcafé 日本語 שלום ❤️ 👩🏽‍💻';
  expect(spellInvisible(ordinary)).toBe(ordinary);
});

test('a text is never cut in the middle of a character', () => {
  expect([1, 2, 3, 4].map((length) => startOf('a😀b', length))).toEqual(['a', 'a', 'a😀', 'a😀b']);
});
