import { FATES, type Fate, FINISHES, type Finish, KIND_WORDS } from '@steward/core';
import type { NightView } from '@steward/protocol';
import { type ReactNode, useId } from 'react';
import { capitalized, counted } from '../../ui/text.tsx';
import { describeLength } from './axis.ts';

type Look = { words: string; colour: string };

const FATE_LOOKS: Record<Fate, Look> = {
  healed: { words: 'Healed', colour: 'bg-proven' },
  needed_person: { words: 'Needed a person', colour: 'bg-need' },
  cut_short: { words: 'Ended before healing', colour: 'bg-faint' },
  open: { words: 'Still open, not counted', colour: 'bg-watch-fill' },
};

const FINISH_LOOKS: Record<Finish, Look> = {
  landed: { words: 'Proven and landed', colour: 'bg-proven' },
  proven: { words: 'Proven', colour: 'bg-proven/50' },
  unverified: { words: 'Unverified', colour: 'bg-faint' },
  unchanged: { words: 'No changes', colour: 'bg-line-strong' },
};

function Shares({ shares, wide }: { shares: (Look & { count: number })[]; wide?: boolean }): ReactNode {
  const shown = shares.filter(({ count }) => count > 0);
  if (shown.length === 0) return null;
  return (
    <>
      <div className="mt-3 flex h-1.5 gap-0.5">
        {shown.map(({ words, colour, count }) => (
          <span key={words} className={`rounded-xs ${colour}`} style={{ flex: count }} />
        ))}
      </div>
      <ul className={`mt-3 flex gap-x-6 gap-y-1 ${wide ? 'flex-wrap' : 'flex-col'}`}>
        {shown.map(({ words, colour, count }) => (
          <li key={words} className="flex items-center gap-2">
            <span className={`size-2 rounded-full ${colour}`} />
            <span className="flex-1 text-soft">{words}</span> {count}
          </li>
        ))}
      </ul>
    </>
  );
}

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
  const none = open > 0 ? 'No incident has ended yet' : 'No incidents';
  return (
    <Figure
      title="Healed without a person"
      figure={healedShare === null ? null : `${percentOf(healedShare)}%`}
      about={healedShare === null ? none : `${healed} of ${counted(healed + needed_person + cut_short, 'incident')}`}
    >
      <Shares shares={FATES.map((fate) => ({ ...FATE_LOOKS[fate], count: incidents[fate] }))} />
    </Figure>
  );
}

export function Finished({ night: { finished } }: { night: NightView }): ReactNode {
  const total = FINISHES.reduce((sum, finish) => sum + finished[finish], 0);
  if (total === 0) return null;
  return (
    <Figure
      title="Proven"
      figure={String(finished.landed + finished.proven)}
      about={`of ${counted(total, 'finished card')}`}
    >
      <Shares wide shares={FINISHES.map((finish) => ({ ...FINISH_LOOKS[finish], count: finished[finish] }))} />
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
