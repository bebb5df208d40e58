/** What floats at the foot of the inbox: the selection's actions, and what came of them. */
import type { InboxItem } from '@steward/protocol';
import { clsx } from 'clsx';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, IconButton } from '../../ui/button.tsx';
import { Sentence } from '../../ui/text.tsx';
import { ActionButtons } from './action-buttons.tsx';
import type { ActionName } from './actions.ts';
import type { Outcome } from './use-handling.ts';

const TRAY = 'sticky bottom-3 z-10 flex animate-appear gap-2 rounded-lg border bg-raised py-2 pr-2 pl-4 shadow-float';

type SelectionProps = { items: InboxItem[]; onAct: (name: ActionName) => void; onAll: () => void; onClear: () => void };

export function Selection({ items, onAct, onAll, onClear }: SelectionProps): ReactNode {
  return (
    <section aria-label="Selection" className={TRAY}>
      <div className="flex min-w-0 flex-1 flex-wrap items-center gap-1.5">
        <p role="status" className="mr-2 font-medium">
          {items.length === 0 ? 'What you selected no longer needs you' : `${items.length} selected`}
        </p>
        <ActionButtons items={items} hot counts onAct={onAct} />
        <Button size="small" look="quiet" onClick={onAll}>
          Select all
        </Button>
      </div>
      <IconButton icon={X} label="Clear the selection" onClick={onClear} />
    </section>
  );
}

/** It stays until it is dismissed, since a refusal takes some reading. */
export function Outcomes({ outcomes, onDismiss }: { outcomes: Outcome[]; onDismiss: () => void }): ReactNode {
  const refused = outcomes.filter((outcome) => outcome.refused);
  const handled = outcomes.filter((outcome) => !outcome.refused);
  return (
    <div className={TRAY}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which the keyboard must be able to do. */}
      <div role="status" aria-label="Outcomes" tabIndex={0} className="max-h-48 min-w-0 flex-1 overflow-y-auto py-1">
        <p className="font-medium">
          Handled {handled.length} of {outcomes.length}
        </p>
        {[...refused, ...handled].map((outcome) => (
          <p key={outcome.key} className={clsx('wrap-anywhere mt-0.5', outcome.refused ? 'text-need' : 'text-soft')}>
            {outcome.name} · <Sentence text={outcome.words} />
          </p>
        ))}
      </div>
      <IconButton icon={X} label="Dismiss" onClick={onDismiss} />
    </div>
  );
}
