import { DIFF_LIMITS, describeRefusal, describeReview, describeReviewFault, startOf } from '@steward/core';
import type { CardDetail } from '@steward/protocol';
import { useMutation } from '@tanstack/react-query';
import { CornerUpLeft, History } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { toast } from 'sonner';
import { ERROR_IN_FORM } from '../../api/cache.ts';
import { api } from '../../api/client.ts';
import { Banner } from '../../ui/banner.tsx';
import { Button } from '../../ui/button.tsx';
import { Confirm } from '../../ui/dialog.tsx';
import { TextArea } from '../../ui/fields.tsx';
import { Form, FormError } from '../../ui/form.tsx';
import { Code, counted } from '../../ui/text.tsx';
import { CommentBox } from './comment.tsx';
import { type ReviewDraft, reviewIn } from './draft.ts';
import { Visible } from './visible.tsx';

type ReviewProps = {
  card: CardDetail;
  draft: ReviewDraft;
  /** The commit that the diff shows now, if it could be fetched. */
  commit: string | undefined;
  onDone: () => void;
};

const SENDING = {
  feedback: { button: 'Send to the agent', about: 'This starts one new round, in the same conversation.' },
  note: { button: 'Send as a note', about: 'Its round is still going, so it hears this at its next safe moment.' },
};

/** All that is about to be sent, including comments whose lines the diff no longer shows. */
export function Review({ card, draft, commit, onDone }: ReviewProps): ReactNode {
  const remark = useRef<HTMLTextAreaElement>(null);
  const review = reviewIn(draft);
  const verb = (['feedback', 'note'] as const).find((each) => card.verbs.includes(each));
  const message = describeReview(review);
  const fault = message && describeReviewFault(message);
  const outdated = review.comments.filter((comment) => commit && comment.commit !== commit).length;
  const send = useMutation(
    api.diffs.review.mutationOptions({
      meta: ERROR_IN_FORM,
      onSuccess({ pending }, { as: sent = 'feedback' }) {
        if (pending === sent) return draft.change({ sent });
        draft.discard();
        toast('Sent to the agent');
        onDone();
      },
    }),
  );
  const busy = send.isPending || draft.sent !== null;
  const submit = (): void => {
    draft.edit(null);
    draft.change({ triedAfter: { rounds: card.rounds.length, notes: card.notes.length } });
    if (verb) send.mutate({ id: card.id, round: card.rounds.length, as: verb, ...review });
  };

  return (
    <section aria-label="Your review" className="flex flex-col gap-4 p-4">
      <h3 className="font-semibold text-base">Your review</h3>
      {outdated > 0 && (
        <Banner inset tone="steward" icon={History}>
          The card has moved on since you wrote {counted(outdated, 'comment')}. Each is sent with the commit that you
          read.
        </Banner>
      )}
      {draft.comments.length > 0 && (
        <ul aria-label="Comments" inert={send.isPending} className="flex flex-col gap-4">
          {draft.comments.map((comment) => (
            <li key={comment.id} className="flex flex-col gap-1.5">
              <p className="wrap-anywhere font-medium font-mono text-xs">
                <Visible text={`${comment.path}:${comment.line}`} />{' '}
                {commit && comment.commit !== commit && <Code>on {comment.commit.slice(0, 7)}</Code>}
              </p>
              <code className="truncate border-line-strong border-l-2 pl-2 font-mono text-soft text-xs">
                <Visible text={startOf(comment.code.trim(), DIFF_LIMITS.quoteChars)} />
              </code>
              <CommentBox comment={comment} draft={draft} onClose={() => remark.current?.focus()} />
            </li>
          ))}
        </ul>
      )}
      <Form className="flex flex-col gap-2" busy={busy || Boolean(fault)} onSubmit={submit}>
        <TextArea
          ref={remark}
          label="Overall remark"
          placeholder="Optional"
          hint={verb && SENDING[verb].about}
          readOnly={busy}
          value={draft.remark}
          onValue={(text) => draft.change({ remark: text })}
        />
        {!fault && <FormError error={send.error} />}
        <p role="status" className="text-watch empty:hidden">
          {draft.sent && 'Waiting for the runner. Your review is kept until it has been taken.'}
          {!draft.sent && !verb && `${describeRefusal('feedback', card.status)} Your review was not sent.`}
          {!draft.sent && verb && (fault || (!send.error && card.refusal && `Refused: ${card.refusal}`))}
        </p>
        <div className="flex justify-end gap-2">
          {message && !busy && (
            <Confirm
              question="Discard this review?"
              consequence="Its comments and its remark are gone for good."
              yes="Discard review"
              onConfirm={() => {
                draft.discard();
                onDone();
              }}
            >
              <Button look="quiet">Discard</Button>
            </Confirm>
          )}
          {verb && (
            <Button type="submit" look="primary" icon={CornerUpLeft} busy={busy || Boolean(fault)}>
              {SENDING[verb].button}
            </Button>
          )}
        </div>
      </Form>
    </section>
  );
}
