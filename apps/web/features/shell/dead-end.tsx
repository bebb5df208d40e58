'use client';

import { CircleAlert, Compass } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { Button, buttonClass } from '../../ui/button.tsx';
import { Empty } from '../../ui/states.tsx';

export function OverviewLink(): ReactNode {
  return (
    <Link href="/" className={buttonClass()}>
      Go to the overview
    </Link>
  );
}

export function NotFound(): ReactNode {
  return (
    <main className="grid h-dvh place-items-center">
      <title>Not found · Steward</title>
      <h1 className="sr-only">Not found</h1>
      <Empty icon={Compass} title="There is no page at this address" action={<OverviewLink />} />
    </main>
  );
}

export function Crashed(): ReactNode {
  return (
    <main className="grid h-dvh place-items-center">
      <h1 className="sr-only">Error</h1>
      <Empty
        icon={CircleAlert}
        title="This page broke"
        action={<Button onClick={() => location.reload()}>Reload</Button>}
      >
        Your agents are not affected, and what you typed on a card is kept.
      </Empty>
    </main>
  );
}
