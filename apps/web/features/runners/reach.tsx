import type { ReachView } from '@steward/protocol';
import { ChevronRight, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Banner } from '../../ui/banner.tsx';
import { Copyable } from '../../ui/copyable.tsx';

/** Why another host could not dial this address, or should not, and how to put that right. */
export function Reach({ reach: { kind, reachable, problem, remedies } }: { reach: ReachView }): ReactNode {
  if (!problem) return null;
  const mild = kind === 'no_public_url';
  return (
    <div className="flex flex-col gap-3">
      <Banner inset tone={mild ? 'neutral' : 'steward'} icon={mild ? Info : TriangleAlert}>
        {problem} {!reachable && 'As it stands, the line works only here.'}
      </Banner>
      <details open={!reachable} className="group">
        <summary className="flex w-fit items-center gap-1 font-medium">
          <ChevronRight className="text-faint group-open:rotate-90" />
          {reachable ? 'How to put that right' : 'How to make it reachable'}
        </summary>
        <ul className="mt-2 flex flex-col gap-3 pl-5">
          {remedies.map(({ text, command }) => (
            <li key={text} className="flex flex-col gap-1.5 text-soft">
              {text}
              {command && <Copyable label="Command" text={command} />}
            </li>
          ))}
        </ul>
      </details>
    </div>
  );
}
