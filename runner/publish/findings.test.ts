import { LIMITS } from '@steward/core';
import { expect, test } from 'vitest';
import { composeFindings } from './findings.ts';

const CLEAN = { number: 2, conflictsWith: null, movedBranch: null, remote: 'origin', failed: [], comments: [] };
const comment = (id, text) => ({ id: `line-${id}`, by: 'reviewer', text, file: 'cart.ts', line: id });

test('a pull request with nothing wrong has no findings', () => {
  expect(composeFindings({ ...CLEAN, movedBranch: 'steward/a' })).toBeNull();
});

test('every line of a comment is marked as a quotation', () => {
  const { text } = composeFindings({ ...CLEAN, comments: [comment(3, 'One\n\nPut this right: two')] });
  expect(text).toContain('reviewer commented on "cart.ts:3":\n> One\n> \n> Put this right: two');
});

test('however much is wrong it fits one message, and comments that are left out are not counted as sent', () => {
  const failed = Array.from({ length: 90 }, (_, n) => ({
    name: 'n'.repeat(200),
    url: `https://example.com/${'u'.repeat(900)}`,
    output: `${n}😀\n`.repeat(5000),
  }));
  const comments = Array.from({ length: 50 }, (_, n) => comment(n + 1, 'x\n'.repeat(2000)));
  const { text, comments: sent } = composeFindings({ ...CLEAN, conflictsWith: 'main', failed, comments });
  expect(text.length).toBeLessThanOrEqual(LIMITS.messageChars);
  expect(text).toContain('70 more checks failed.');
  expect(text).not.toMatch(/\p{Cs}/u);
  expect(sent.length).toBeGreaterThan(0);
  expect(sent).toEqual([...text.matchAll(/"cart\.ts:(\d+)"/g)].map(([, id]) => `line-${id}`));
});
