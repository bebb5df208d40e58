import { FATES, type Fate, KIND_WORDS } from '@steward/core';
import type { NightView } from '@steward/protocol';
import { type ReactNode, useId } from 'react';
import { capitalized, counted } from '../../ui/text.tsx';
import { describeLength } from './axis.ts';

const FATE_LOOKS: Record<Fate, { words: string; colour: string }> = {
  healed: { words: 'Healed', colour: 'bg-proven' },
  needed_person: { words: 'Needed a person', colour: 'bg-need' },
  cut_short: { words: 'Ended before healing', colour: 'bg-faint' },
  open: { words: 'Still open, not counted', colour: 'bg-watch-fill' },
};

type FigureProps = { title: string; figure: string | null; about: string; children: ReactNode };

function Figure({ title, figure, about, children }: FigureProps): ReactNode {
  const id = useId();
  return (
    <section aria-labelledby={id} className="min-w-0 rounded-lg border bg-raised p-4 shadow-card">
      <h3 id={id} className="font-medium text-soft">
        {title}
      </h3>
      <p className="mt-1 flex flex-wrap items-baseline gap-x-2">
        {figure && <span className="font-semibold text-xl">{figure}</span>} <span className="text-faint">{about}</span>
      </p>
      {children}
    </section>
  );
}

/** Rounding never makes it all or none. */
const percentOf = (share: number): number =>
  Number.isInteger(share) ? share * 100 : Math.min(Math.max(Math.round(share * 100), 1), 99);

export function Healed({ night: { incidents, healedShare } }: { night: NightView }): ReactNode {
  const { healed, needed_person, cut_short, open } = incidents;
  const fates = FATES.filter((fate) => incidents[fate] > 0);
  const none = open > 0 ? 'No incident has ended yet' : 'No incidents';
  return (
    <Figure
      title="Healed without a person"
      figure={healedShare === null ? null : `${percentOf(healedShare)}%`}
      about={healedShare === null ? none : `${healed} of ${counted(healed + needed_person + cut_short, 'incident')}`}
    >
      {fates.length > 0 && (
        <>
          <div className="mt-3 flex h-1.5 gap-0.5">
            {fates.map((fate) => (
              <span key={fate} className={`rounded-xs ${FATE_LOOKS[fate].colour}`} style={{ flex: incidents[fate] }} />
            ))}
          </div>
          <ul className="mt-3 flex flex-col gap-1">
            {fates.map((fate) => (
              <li key={fate} className="flex items-center gap-2">
                <span className={`size-2 rounded-full ${FATE_LOOKS[fate].colour}`} />
                <span className="flex-1 text-soft">{FATE_LOOKS[fate].words}</span> {incidents[fate]}
              </li>
            ))}
          </ul>
        </>
      )}
    </Figure>
  );
}

export function Lost({ night: { lost } }: { night: NightView }): ReactNode {
  const totalMs = lost.reduce((sum, { ms }) => sum + ms, 0);
  return (
    <Figure
      title="Time lost to stalls"
      figure={totalMs > 0 ? describeLength(totalMs) : null}
      about={totalMs > 0 ? 'over all sessions' : 'None'}
    >
      {totalMs > 0 && (
        <ul className="mt-3 flex flex-col gap-2.5">
          {lost.map(({ kind, ms }) => (
            <li key={kind}>
              <p className="flex justify-between gap-2">
                <span className="text-soft">{capitalized(KIND_WORDS[kind])}</span> {describeLength(ms)}
              </p>
              <div className="mt-1 h-1.5 rounded-xs bg-hover">
                <div className="h-full min-w-0.5 rounded-xs bg-faint" style={{ width: `${(ms / totalMs) * 100}%` }} />
              </div>
            </li>
          ))}
        </ul>
      )}
    </Figure>
  );
}
