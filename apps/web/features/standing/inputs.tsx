/** Exactly what a run of a procedure was given. */
import type { CardDetail } from '@steward/protocol';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { cardPath, standingPath } from '../../ui/address.tsx';
import { Facts, Section } from '../../ui/section.tsx';
import { Code } from '../../ui/text.tsx';

function Range({ commit, since }: { commit: string; since: string | null }): ReactNode {
  return <Code>{[since, commit].flatMap((each) => each?.slice(0, 7) ?? []).join('..')}</Code>;
}

export function ProcedureInputs({ card: { procedure: run, project } }: { card: CardDetail }): ReactNode {
  if (!run) return null;
  return (
    <Section level={3} title="Inputs">
      <Facts
        facts={{
          Procedure: (
            <>
              <Link
                href={standingPath(project, `procedure:${run.name}`)}
                prefetch={false}
                className="underline decoration-line-strong underline-offset-2"
              >
                {run.name}
              </Link>
              <span className="text-faint">
                {' '}
                · {run.access === 'write' ? 'may change the repository' : 'read-only'}
              </span>
            </>
          ),
          Instructions: (
            <span title={`SHA-256: ${run.instructionsHash}`}>
              <Code>{run.instructionsHash.slice(0, 10)}</Code>
            </span>
          ),
          Repository: <Range {...run} />,
          World: run.world && <Range {...run.world} />,
          Reviews: run.review?.cardId && (
            <Link href={cardPath(project, run.review.cardId)} prefetch={false} className="text-accent-ink">
              The card that asked for it
            </Link>
          ),
        }}
      />
    </Section>
  );
}
