import { describeReview } from '@steward/core';
import { expect, test } from 'vitest';
import { wasTakenUnseen } from './draft.ts';

test('a review is known to be sent by what reached the card after Send, and not before', () => {
  const draft = { remark: 'Try again.', comments: [], sent: null, triedAfter: { rounds: 1, notes: 0 } };
  const text = describeReview(draft);
  const round = { feedback: text };
  expect(wasTakenUnseen({ rounds: [round], notes: [] }, draft)).toBe(false);
  expect(wasTakenUnseen({ rounds: [round, round], notes: [] }, draft)).toBe(true);
  expect(wasTakenUnseen({ rounds: [round], notes: [{ text }] }, draft)).toBe(true);
  expect(wasTakenUnseen({ rounds: [round, round], notes: [] }, { ...draft, triedAfter: undefined })).toBe(false);
});
