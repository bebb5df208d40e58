/** What a board and a card say of standing work. */
import { DUTY_KINDS, describeOrigin, isToldByProposal } from '@steward/core';
import type { CardView, IncidentView } from '@steward/protocol';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { standingPath } from '../../ui/address.tsx';
import { Banner } from '../../ui/banner.tsx';
import { StandingIcon } from './kinds.ts';

/** `incidents` are escalated, and about duties. A proposed repair is on the board already. */
export function DutiesBanner({ incidents }: { incidents: IncidentView[] }): ReactNode {
  const [first, ...others] = incidents.filter((incident) => !isToldByProposal(incident));
  if (!first) return null;
  const isAlone = others.length === 0;
  return (
    <Banner tone="needs_you" icon={StandingIcon}>
      {first.subject} {isAlone ? 'needs' : `and ${others.length} more need`} you.{' '}
      <Link href={standingPath(first.project, isAlone ? first.dutyId : null)} className="font-medium underline">
        See {isAlone ? 'it' : 'them'} in Standing work
      </Link>
    </Banner>
  );
}

export function FiledBy({ card: { origin, project } }: { card: CardView }): ReactNode {
  if (!origin) return null;
  const isDuty = DUTY_KINDS.some((kind) => kind === origin.kind);
  return (
    <span className="wrap-anywhere text-faint">
      Filed by{' '}
      {isDuty ? (
        <Link
          href={standingPath(project, `${origin.kind}:${origin.name}`)}
          prefetch={false}
          className="underline decoration-line-strong underline-offset-2"
        >
          {describeOrigin(origin)}
        </Link>
      ) : (
        describeOrigin(origin)
      )}
    </span>
  );
}
