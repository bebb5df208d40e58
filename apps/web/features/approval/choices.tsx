/**
 * Approve takes two steps, and Back appears where the first was, so no click that was meant for something else can
 * finish it. Neither step counts in its first moments on screen. Each prompt gets a new one of these.
 */
import type { Choice } from '@steward/core';
import { useMutation, useQueryClient } from '@tanstack/react-query';
import { type ReactNode, useEffect, useState } from 'react';
import { toast } from 'sonner';
import { api } from '../../api/client.ts';
import { Button } from '../../ui/button.tsx';
import { KeyHint } from '../../ui/key.tsx';
import { useKeyDown, useShortcut } from '../../ui/shortcut.ts';

const ARMED_AFTER_MS = { prompt: 800, question: 300 };
const KEYS: Record<Choice, string> = { approve: 'A', deny: 'D' };
const QUESTIONS: Record<Choice, string> = { approve: 'Let it do this, once?', deny: 'Deny this request?' };

type ChoicesProps = { id: string; promptId: string; choices: Choice[]; shortcuts: boolean; onAnswer?: () => void };

export function Choices({ id, promptId, choices, shortcuts, onAnswer }: ChoicesProps): ReactNode {
  const cache = useQueryClient();
  const [asking, setAsking] = useState<Choice | null>(null);
  const [armed, setArmed] = useState(false);
  const answer = useMutation(
    api.prompts.answer.mutationOptions({
      onSuccess: ({ confirmed, text }) => (confirmed ? toast(text) : toast.warning(text)),
      onError: () => {
        ask(null);
        return cache.invalidateQueries({ queryKey: api.prompts.key() });
      },
    }),
  );
  const sent = answer.isPending || answer.isSuccess;
  const waits = !armed || sent;

  useEffect(() => {
    if (armed) return;
    const timer = setTimeout(() => setArmed(true), ARMED_AFTER_MS[asking ? 'question' : 'prompt']);
    return () => clearTimeout(timer);
  }, [armed, asking]);

  function ask(choice: Choice | null): void {
    setAsking(choice);
    setArmed(false);
  }
  function give(choice: Choice): void {
    answer.mutate({ id, promptId, choice });
    onAnswer?.();
  }

  const hot = shortcuts && !waits;
  useShortcut(KEYS.approve, () => ask('approve'), { enabled: hot && !asking && choices.includes('approve') });
  useShortcut(KEYS.deny, () => ask('deny'), { enabled: hot && !asking });
  useShortcut('Y', () => asking && give(asking), { enabled: hot && asking !== null });
  // Any other letter, such as j or the other choice's, takes the question back. The press that asked is heard here too.
  useKeyDown(({ key }) => {
    if (asking && !sent && key !== KEYS[asking] && /^[a-zA-XZ]$|^Escape$/.test(key)) ask(null);
  });

  const keyed = (key: string): { 'aria-keyshortcuts'?: string } =>
    shortcuts ? { 'aria-keyshortcuts': `Shift+${key}` } : {};
  const hint = (key: string): ReactNode => shortcuts && <KeyHint>{`⇧${key}`}</KeyHint>;
  const slot = 'w-40 max-sm:w-auto max-sm:flex-1 max-sm:basis-0';
  return (
    <div className="flex flex-wrap items-center gap-2">
      {(asking || choices.includes('approve')) && (
        <Button
          look={asking ? 'plain' : 'primary'}
          className={slot}
          busy={asking ? sent : waits}
          onClick={() => ask(asking ? null : 'approve')}
          {...(!asking && keyed(KEYS.approve))}
        >
          {asking ? 'Back' : 'Approve once'}
          {!asking && hint(KEYS.approve)}
        </Button>
      )}
      <Button
        key={asking}
        look={asking === 'approve' ? 'primary' : 'plain'}
        className={slot}
        busy={waits}
        onClick={() => give(asking ?? 'deny')}
        {...keyed(asking ? 'Y' : KEYS.deny)}
      >
        {asking ? `Yes, ${asking}` : 'Deny'}
        {hint(asking ? 'Y' : KEYS.deny)}
      </Button>
      <p aria-live="polite" className="px-1 font-medium empty:absolute max-sm:w-full">
        {sent ? 'Sending…' : asking && QUESTIONS[asking]}
      </p>
    </div>
  );
}
