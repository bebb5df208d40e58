import { CHOICE_DONE } from '@steward/core';
import type { CardView, PromptView } from '@steward/protocol';
import { useQuery } from '@tanstack/react-query';
import { clsx } from 'clsx';
import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '../../api/client.ts';
import { Copyable } from '../../ui/copyable.tsx';
import { Failed } from '../../ui/states.tsx';
import { NotShipped } from '../card/not-shipped.tsx';
import { Choices } from './choices.tsx';

type PromptProps = { card: CardView; shortcuts?: boolean; onAnswer?: () => void };

const RULE = /^╌+$/;

const attachCommand = ({ id }: CardView): string => `steward task attach ${id}`;

/** All of it, in the order of its characters: nothing is folded, scrolled away, joined in a ligature or turned round. */
function Request({ text }: { text: string }): ReactNode {
  return (
    <pre className="bg-sunken p-3 font-mono text-xs leading-5 [font-variant-ligatures:none]">
      {text.split('\n').map((row, index) => (
        <span
          // biome-ignore lint/suspicious/noArrayIndexKey: a request's rows never change.
          key={index}
          className={clsx(
            'wrap-anywhere block min-h-2 whitespace-pre-wrap pl-4 -indent-4 [unicode-bidi:bidi-override]',
            index === 0 && 'font-semibold',
            RULE.test(row) && 'text-faint',
          )}
        >
          {row}
        </span>
      ))}
    </pre>
  );
}

function Standing({ prompt: { answer, choices, warnings } }: { prompt: PromptView }): ReactNode {
  const isOnlyReading = choices.length === 0 && warnings.length === 0;
  if (!answer && !isOnlyReading) return null;
  return (
    <p role="status" className="text-soft">
      {answer
        ? `${answer.by} ${CHOICE_DONE[answer.choice]} it.`
        : 'An operator of this project can approve or deny it.'}
    </p>
  );
}

/** Nothing, unless the card is stuck on a permission prompt. */
export function PermissionPrompt({ card, shortcuts = false, onAnswer }: PromptProps): ReactNode {
  const enabled = card.onPrompt;
  // What was fetched earlier is of a prompt that may be gone, so it is not kept to be shown again.
  const query = useQuery(api.prompts.get.queryOptions({ input: { id: card.id }, enabled, gcTime: 0 }));
  if (!enabled) return null;
  if (query.error) return <Failed what="the request" error={query.error} retry={() => query.refetch()} />;
  if (!query.data)
    return <div role="status" aria-label="Loading the request" className="h-32 animate-pulse rounded-lg bg-hover" />;
  const { prompt } = query.data;
  if (!prompt) return null;
  if (!prompt.shipped) return <NotShipped project={card.project} what="the request" command={attachCommand(card)} />;

  const { promptId, text, warnings, choices } = prompt;
  return (
    <fieldset aria-label="Permission request" className="min-w-0 overflow-hidden rounded-lg border bg-raised">
      {text === null ? (
        <p className="bg-sunken p-3 text-soft">The runner has not reported the request yet.</p>
      ) : (
        <Request text={text} />
      )}
      <div className="flex flex-col gap-2.5 border-t p-3">
        {warnings.map((warning) => (
          <p key={warning} className="flex gap-2 text-watch">
            <TriangleAlert className="mt-0.5" />
            {warning}
          </p>
        ))}
        {(text === null || warnings.length > 0) && <Copyable label="Command for the host" text={attachCommand(card)} />}
        {text !== null && <Standing prompt={prompt} />}
        {promptId && choices.length > 0 && (
          <Choices key={promptId} id={card.id} {...{ promptId, choices, shortcuts, onAnswer }} />
        )}
      </div>
    </fieldset>
  );
}
