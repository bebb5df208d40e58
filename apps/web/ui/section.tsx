import { clsx } from 'clsx';
import { type ReactNode, useId } from 'react';

type SectionProps = { title: string; level?: 2 | 3; about?: ReactNode; aside?: ReactNode; children: ReactNode };

export function Section({ title, level = 2, about, aside, children }: SectionProps): ReactNode {
  const id = useId();
  const Heading = `h${level}` as const;
  return (
    <section aria-labelledby={id} className="flex min-w-0 flex-col gap-2.5">
      <div>
        <div className="flex items-center justify-between gap-3">
          <Heading id={id} className={clsx('font-semibold', level === 2 && 'text-base')}>
            {title}
          </Heading>
          {aside}
        </div>
        {about && <p className="mt-0.5 text-soft">{about}</p>}
      </div>
      {children}
    </section>
  );
}

/** A bordered group of rows. */
export const ROWS = 'divide-y rounded-lg border bg-raised shadow-card';

/** Names beside their values. A fact without a value is left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="grid grid-cols-[7.5rem_minmax(0,1fr)] gap-x-3 gap-y-1.5">
      {Object.entries(facts).map(
        ([name, value]) =>
          value && (
            <div key={name} className="contents">
              <dt className="text-faint">{name}</dt>
              <dd className="wrap-anywhere">{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
