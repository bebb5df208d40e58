/** What a card, a session or a checkout says of its runner. */
import type { CardView, CheckoutView } from '@steward/protocol';
import { EyeOff } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { runnersPath } from '../../ui/address.tsx';
import { Banner } from '../../ui/banner.tsx';
import { Time } from '../../ui/time.tsx';

export function RunnerLink({ runner }: { runner: CheckoutView['runner'] }): ReactNode {
  return (
    <>
      <Link
        href={runnersPath(runner.id)}
        prefetch={false}
        className="underline decoration-line-strong underline-offset-2"
      >
        {runner.name}
      </Link>
      {!runner.connected && <span className="font-normal text-faint"> (disconnected)</span>}
    </>
  );
}

const CAUSE_WORDS = {
  silent: ['was last heard', 'Commands wait until it is back.'],
  asleep: ['is asleep, and was last heard', 'Commands wait until it wakes.'],
  revoked: ['is revoked, and was last heard', 'Nothing reaches it until it is paired again.'],
};

export function Unwatched({ of: { unwatched } }: { of: Pick<CardView, 'unwatched'> }): ReactNode {
  if (!unwatched) return null;
  const [what, until] = CAUSE_WORDS[unwatched.cause];
  return (
    <Banner inset tone="neutral" icon={EyeOff}>
      {unwatched.runner} {what} <Time at={unwatched.since} />, so this may be out of date, and nobody would hear of
      trouble here. {until}
    </Banner>
  );
}
