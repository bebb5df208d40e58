import type { Check } from '@steward/protocol';
import { CircleCheck, RefreshCw, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../../ui/button.tsx';
import { Modal, ModalBar, ModalTitle } from '../../ui/dialog.tsx';
import { ROWS } from '../../ui/section.tsx';
import { Failed, Skeleton } from '../../ui/states.tsx';
import { counted, Sentence } from '../../ui/text.tsx';

function CheckRow({ name, ok, text }: Check): ReactNode {
  const Icon = ok ? CircleCheck : TriangleAlert;
  return (
    <li className="flex gap-3 px-4 py-2.5">
      <Icon role="img" aria-label={ok ? 'Passed' : 'Failed'} className={`mt-0.5 ${ok ? 'text-proven' : 'text-need'}`} />
      <div className="flex min-w-0 flex-1 gap-x-4 max-sm:flex-col">
        <p className="wrap-anywhere shrink-0 font-medium sm:w-40">{name}</p>
        <p className={ok ? 'text-soft' : undefined}>
          <Sentence text={text} />
        </p>
      </div>
    </li>
  );
}

function Results({ checks }: { checks: Check[] }): ReactNode {
  const failed = checks.filter(({ ok }) => !ok);
  return (
    <>
      <div role="status">
        <p className="font-semibold text-xl">
          {failed.length === 0 ? 'All set' : `${counted(failed.length, 'thing')} to see to before you go`}
        </p>
        <p className="mt-0.5 text-base text-soft">
          Away mode is on. Switch it off for a digest of the time you were gone.
        </p>
      </div>
      <ul aria-label="Checks" className={ROWS}>
        {[...failed, ...checks.filter(({ ok }) => ok)].map((check) => (
          <CheckRow key={check.name + check.text} {...check} />
        ))}
      </ul>
    </>
  );
}

type Props = { checks: Check[] | undefined; error: unknown; onAgain: () => void; onClose: () => void };

export function BedtimeCheck({ checks, error, onAgain, onClose }: Props): ReactNode {
  return (
    <Modal place="centre" onClose={onClose}>
      <ModalBar>
        <ModalTitle className="font-semibold text-base">Bedtime check</ModalTitle>
      </ModalBar>
      {error ? (
        <Failed what="the bedtime check" error={error} retry={onAgain} />
      ) : (
        <div className="flex flex-col gap-4 p-4 sm:p-6">
          {checks ? <Results checks={checks} /> : <Skeleton what="the checks" />}
          <div className="flex justify-end gap-2">
            <Button icon={RefreshCw} busy={!checks} onClick={onAgain}>
              Check again
            </Button>
            <Button look="primary" onClick={onClose}>
              Done
            </Button>
          </div>
        </div>
      )}
    </Modal>
  );
}
