import type { OutcomesView } from '@steward/protocol';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '../../ui/button.tsx';
import { counted, Sentence } from '../../ui/text.tsx';

/** What came of adopting. It stays until it is dismissed, since a refusal takes some reading. */
export function Outcomes({ outcomes, onDismiss }: { outcomes: OutcomesView; onDismiss: () => void }): ReactNode {
  const refused = outcomes.filter(({ refusal }) => refusal !== null);
  const adopted = outcomes.length - refused.length;
  return (
    <div className="flex animate-appear items-start gap-3 border-t py-2 pr-1.5 pl-4">
      <div role="status" aria-label="Adoption" className="max-h-40 min-w-0 flex-1 overflow-y-auto">
        <p>
          <span className="font-medium">
            {adopted === 0 ? 'Nothing was adopted.' : `Adopted ${counted(adopted, 'session')}.`}
          </span>
          {adopted > 0 && (
            <span className="text-soft"> {adopted === 1 ? 'It is' : 'Each is'} a card now, running where it was.</span>
          )}
        </p>
        {refused.map(({ id, name, refusal }) => (
          <p key={id} className="wrap-anywhere mt-0.5 text-need">
            <span className="font-medium">{name}</span> was refused: <Sentence text={refusal ?? ''} />
          </p>
        ))}
      </div>
      <IconButton icon={X} label="Dismiss" className="-my-1" onClick={onDismiss} />
    </div>
  );
}
