import { describeReview, describeReviewFault } from '@steward/core';
import type { CardDetail, ReviewInput } from '@steward/protocol';
import type { Caller } from '../access/caller.ts';
import { commandCard } from '../commands/orders.ts';
import type { Control } from '../control.ts';
import { Refusal } from '../refusal.ts';

export function sendReview(
  control: Control,
  caller: Caller,
  { id, round, as: verb, ...review }: ReviewInput,
): Promise<CardDetail> {
  const text = describeReview(review);
  return commandCard(control, caller, { id, verb, text }, async (_tx, { task }) => {
    const fault = describeReviewFault(text);
    if (fault) throw new Refusal('BAD_REQUEST', fault);
    if (task && task.rounds.length !== round) {
      throw new Refusal(
        'CONFLICT',
        `This card has moved on to round ${task.rounds.length}, so nothing was sent. Read its diff again, then send.`,
      );
    }
  });
}
