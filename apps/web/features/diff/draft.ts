/** A review as it is being written. It is kept until the agent's runner has taken it. */
import { describeReview, type LineComment, type Review } from '@steward/core';
import type { CardDetail } from '@steward/protocol';
import { useEffect, useRef, useState } from 'react';
import { useDraft } from '../../ui/draft.ts';
import type { Comment } from './rows.ts';

type Stored = {
  remark: string;
  comments: Comment[];
  sent: 'feedback' | 'note' | null;
  /** How many of each the card had when Send was pressed, in case the page is left before the reply. */
  triedAfter?: { rounds: number; notes: number };
};

export type ReviewDraft = Stored & {
  /** The comment whose box is open. What is typed in it is kept at once. */
  editing: string | null;
  edit(id: string | null): void;
  add(comment: Omit<LineComment, 'text'>): void;
  write(id: string, text: string): void;
  remove(id: string): void;
  change(fields: Partial<Stored>): void;
  discard(): void;
};

const BLANK: Stored = { remark: '', comments: [], sent: null };
const isWritten = ({ text }: Comment): boolean => text.trim() !== '';

export const reviewIn = ({ remark, comments }: Stored): Review & Pick<Stored, 'comments'> => ({
  remark,
  comments: comments.filter(isWritten),
});

/** Whether the card shows a review that was left pending. Feedback that is still queued is in no round yet. */
function hasArrived(card: CardDetail, draft: Stored): boolean {
  const text = describeReview(reviewIn(draft));
  if (draft.sent === 'note') return card.notes.some((note) => note.text === text);
  return card.rounds.some(({ feedback }) => feedback === text) || (card.status === 'queued' && !card.refusal);
}

export function wasTakenUnseen({ rounds, notes }: Pick<CardDetail, 'rounds' | 'notes'>, draft: Stored): boolean {
  if (!draft.triedAfter) return false;
  const since = [
    ...rounds.slice(draft.triedAfter.rounds).map(({ feedback }) => feedback),
    ...notes.slice(draft.triedAfter.notes).map(({ text }) => text),
  ];
  return since.includes(describeReview(reviewIn(draft)));
}

export function useReviewDraft(card: CardDetail): ReviewDraft {
  const [stored, store] = useDraft<Stored>(`review:${card.id}`);
  const [editing, setEditing] = useState<string | null>(null);
  const draft = stored ?? BLANK;
  const latest = useRef(draft);
  latest.current = draft;

  useEffect(() => {
    if (stored && wasTakenUnseen(card, stored)) store(null);
    else if (stored?.sent && !card.pending) store(hasArrived(card, stored) ? null : { ...stored, sent: null });
  }, [stored, store, card]);

  const change = (fields: Partial<Stored>): void => store({ ...latest.current, ...fields });
  return {
    ...draft,
    comments: draft.comments.filter((comment) => isWritten(comment) || comment.id === editing),
    ...{ editing, edit: setEditing, change },
    add(fields): void {
      const id = `${fields.commit} ${fields.side} ${fields.line} ${fields.path} ${fields.code}`;
      const comments = draft.comments.filter(isWritten);
      if (!comments.some((comment) => comment.id === id)) comments.push({ ...fields, id, text: '' });
      change({ comments });
      setEditing(id);
    },
    write: (id, text) =>
      change({ comments: draft.comments.map((each) => (each.id === id ? { ...each, text } : each)) }),
    remove: (id) => change({ comments: draft.comments.filter((comment) => comment.id !== id) }),
    discard: () => store(null),
  };
}
