/** A card's row of buttons, under the box for an answer or feedback. */
import { LIMITS } from '@steward/core';
import { filledText, type InboxItem } from '@steward/protocol';
import { clsx } from 'clsx';
import { type ReactNode, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { z } from 'zod';
import { client } from '../../api/client.ts';
import { Button } from '../../ui/button.tsx';
import { useDraft } from '../../ui/draft.ts';
import { CONTROL } from '../../ui/fields.tsx';
import { Form, useCheck } from '../../ui/form.tsx';
import { KeyHint } from '../../ui/key.tsx';
import { KeyButton } from './action-buttons.tsx';
import type { Deed } from './use-handling.ts';

const reply = z.object({ text: filledText(LIMITS.messageChars) });

const WORDS = {
  answer: { key: 'a', label: 'Answer', hint: 'Your answer', doing: 'Answering', did: 'Answered' },
  feedback: { key: 'f', label: 'Feedback', hint: 'What should change?', doing: 'Sending', did: 'Sent feedback on' },
};

/** As the card's sheet keeps it, under the same name, so that text begun in one is there in the other. */
type Draft = { text: string; about: string; sent: boolean };

export const BUTTONS = 'flex flex-wrap items-center gap-1.5 empty:hidden';

type CardActionsProps = {
  item: InboxItem & { type: 'card' };
  hot: boolean;
  /** It has been handled, or has left the inbox. The box then stays, so that typing neither is lost nor turns into keys. */
  over: boolean;
  onDeed: (deed: Deed) => void;
  children: ReactNode;
};

export function CardActions({ item: { card, asked }, hot, over, onDeed, children }: CardActionsProps): ReactNode {
  const verb = asked ? 'answer' : 'feedback';
  const { key, label, hint, doing, did } = WORDS[verb];
  const about = asked ? `${asked.round}.${asked.question}` : '';
  const [kept, keep] = useDraft<Draft>(`${verb}:${card.id}`);
  const draft = kept?.sent && !card.pending && !card.refusal ? null : kept;
  const text = draft?.text ?? '';
  const [opened, setOpened] = useState(false);
  const box = useRef<HTMLTextAreaElement>(null);
  const { problems, ifValid } = useCheck(reply, { text });
  const offered = card.verbs.includes(verb);
  const sendable = offered && !over && !card.pending;

  async function send(): Promise<null> {
    const { id } = card;
    const { pending } = await (asked
      ? client.tasks.answer({ id, text, ...asked })
      : client.tasks.feedback({ id, text }));
    keep(pending === verb ? { text, about, sent: true } : null);
    return null;
  }

  function write(): void {
    flushSync(() => setOpened(true));
    box.current?.focus();
  }

  return (
    <Form
      className="flex flex-col gap-2 empty:hidden"
      busy={!sendable}
      onSubmit={() => ifValid(() => onDeed({ doing, did, applies: () => true, send }))}
    >
      {offered && (opened || draft || (asked && !over)) && (
        <textarea
          ref={box}
          rows={1}
          aria-label={label}
          aria-invalid={problems.text ? true : undefined}
          placeholder={hint}
          className={clsx(CONTROL, 'field-sizing-content max-h-[45dvh] min-h-8 resize-none py-1.5')}
          readOnly={card.pending !== null}
          value={text}
          onFocus={() => setOpened(true)}
          onKeyDown={(event) => event.key === 'Escape' && event.currentTarget.closest('li')?.focus()}
          onChange={({ target: { value } }) => keep(value === '' ? null : { text: value, about, sent: false })}
        />
      )}
      {problems.text && <p role="alert" className="text-need text-xs">{`${label} ${problems.text}.`}</p>}
      {sendable && draft && draft.about !== about && (
        <p className="text-watch text-xs">You wrote this for an earlier question.</p>
      )}
      <div className={BUTTONS}>
        {sendable && draft && (
          <Button type="submit" size="small" look="primary">
            Send {verb} {hot && <KeyHint>Ctrl ↵</KeyHint>}
          </Button>
        )}
        {sendable && (
          <KeyButton shortcut={key} hot={hot} hidden={draft !== null} onClick={write}>
            {label}
          </KeyButton>
        )}
        {children}
      </div>
    </Form>
  );
}
