import { LIMITS } from '@steward/core';
import { type CardDetail, filledText } from '@steward/protocol';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useEffect } from 'react';
import { z } from 'zod';
import { ERROR_IN_FORM } from '../../api/cache.ts';
import { client } from '../../api/client.ts';
import { Button } from '../../ui/button.tsx';
import { useDraft } from '../../ui/draft.ts';
import { TextArea } from '../../ui/fields.tsx';
import { Form, FormError, useCheck } from '../../ui/form.tsx';
import { VERB_WORDS } from './words.ts';

const reply = z.object({ text: filledText(LIMITS.messageChars) });

const WORDS = {
  answer: { placeholder: 'The agent carries on with this.', send: 'Send answer' },
  feedback: {
    placeholder: 'What should change? This starts a new round in the same conversation.',
    send: 'Send feedback',
  },
  note: { placeholder: 'The agent hears this at its next safe moment, and its round goes on.', send: 'Add note' },
};

/** `about` names the question that the text was typed for; `sent` keeps it until the runner has taken it. */
type Draft = { text: string; about: string; sent: boolean };

/** The box for an answer, feedback or a note. It stays, with its text, when the card moves on under the person's hands. */
export function Reply({ card, verb }: { card: CardDetail; verb: keyof typeof WORDS }): ReactNode {
  const [draft, setDraft] = useDraft<Draft>(`${verb}:${card.id}`);
  const round = card.rounds.at(-1);
  const asked = { round: round?.number, question: round?.questions.length };
  const about = verb === 'answer' ? `${asked.round}.${asked.question}` : '';
  const text = draft?.text ?? '';
  const { problems, ifValid } = useCheck(reply, { text });
  const send = useMutation({
    mutationFn: (sent: Draft) =>
      verb === 'answer'
        ? client.tasks.answer({ id: card.id, text: sent.text, ...asked })
        : client.tasks[verb]({ id: card.id, text: sent.text }),
    meta: ERROR_IN_FORM,
    onSuccess: ({ pending }, sent) => setDraft(pending === verb ? { ...sent, sent: true } : null),
  });

  useEffect(() => {
    if (draft?.sent && card.pending !== verb) setDraft(card.refusal ? { ...draft, sent: false } : null);
  }, [draft, setDraft, verb, card.pending, card.refusal]);

  const open = card.verbs.includes(verb);
  if (!open && (!draft || send.isPending)) return null;
  const busy = send.isPending || draft?.sent === true;
  const overtaken = !busy && open && draft !== null && draft.about !== about;
  const sendable = open && !overtaken;

  return (
    <Form
      className="flex flex-col gap-2"
      busy={busy || !sendable}
      onSubmit={() => ifValid(() => send.mutate({ text, about, sent: false }))}
    >
      <TextArea
        label={VERB_WORDS[verb]}
        placeholder={WORDS[verb].placeholder}
        readOnly={busy}
        value={text}
        problem={problems.text}
        onValue={(typed) => setDraft(typed === '' ? null : { text: typed, about: draft?.about ?? about, sent: false })}
      />
      <FormError error={send.error} />
      <div className="flex flex-wrap items-center justify-end gap-2">
        {!sendable && (
          <>
            <p role="status" className="mr-auto text-watch">
              {overtaken ? 'You wrote this for an earlier question.' : 'The card has moved on, so this was not sent.'}
            </p>
            <Button look="quiet" onClick={() => setDraft(null)}>
              Discard
            </Button>
          </>
        )}
        {overtaken && <Button onClick={() => setDraft({ text, about, sent: false })}>Use it for this one</Button>}
        {sendable && (
          <Button type="submit" look={verb === 'answer' || draft ? 'primary' : 'plain'} busy={busy}>
            {WORDS[verb].send}
          </Button>
        )}
      </div>
    </Form>
  );
}
