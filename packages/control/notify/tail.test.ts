import { expect, test } from 'vitest';
import { tailOf } from './tail.ts';

test('rules and padding take no room from what the agent said', () => {
  const pane = `  API Error: 500\n\n${'─'.repeat(160)}\n❯\n${'─'.repeat(160)}\n${' '.repeat(140)}high · /effort`;
  expect(tailOf(pane, 60)).toBe('  API Error: 500\n───\n❯\n───\n  high · /effort');
});

test('a cut tail starts with a whole line, unless it is all one line', () => {
  expect(tailOf('the summary\nsecond\nthird', 16)).toBe('second\nthird');
  expect(tailOf('😀😀😀😀', 2)).toBe('😀😀');
});
