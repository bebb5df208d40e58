import { expect, test } from 'vitest';
import { LIMITS } from '../limits.ts';
import { describeReview, describeReviewFault } from './review.ts';

const comment = (changes) => ({
  ...{ path: 'cart.ts', side: 'new', line: 3, code: 'sum();', text: 'Why?' },
  ...{ commit: 'a'.repeat(40), uncommitted: false, ...changes },
});

test('a review is one message: the remark, then the comments in file order under the commit that was read', () => {
  const comments = [
    comment({ line: 10, side: 'old', text: ' Keep this. ' }),
    comment({ commit: 'b'.repeat(40), uncommitted: true }),
    comment({ line: 9 }),
  ];
  expect(describeReview({ remark: 'Nearly.', comments }).split('\n\n')).toEqual([
    'Nearly.',
    'Comments on commit aaaaaaaaaa:',
    '`cart.ts:9`\n```\nsum();\n```\nWhy?',
    '`cart.ts:10` (a removed line, numbered as in the base)\n```\nsum();\n```\nKeep this.',
    'Comments on the uncommitted work after commit bbbbbbbbbb:',
    '`cart.ts:3`\n```\nsum();\n```\nWhy?',
  ]);
});

test('a quoted name or line cannot end its quotation or carry a key, and a long line is cut', () => {
  const quoted = (changes) => describeReview({ remark: '', comments: [comment(changes)] }).split('\n\n')[1];
  expect(quoted({ path: '`a\nb', code: '```\x1B[201~\r' })).toBe(
    '`` `a<U+000A>b:3 ``\n````\n```<U+001B>[201~\n````\nWhy?',
  );
  expect(quoted({ code: 'x'.repeat(201) })).toContain(`\n${'x'.repeat(200)}…\n`);
});

test('an empty review and one past the limit cannot be sent', () => {
  expect(describeReviewFault(describeReview({ remark: ' ', comments: [] }))).toContain('nothing to send');
  expect(describeReviewFault('x'.repeat(LIMITS.messageChars))).toBeNull();
  expect(describeReviewFault('x'.repeat(LIMITS.messageChars + 5))).toContain('5 over the limit of 20,000');
});
