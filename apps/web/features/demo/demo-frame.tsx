'use client';

import type { DemoView } from '@steward/protocol';
import { useMutation } from '@tanstack/react-query';
import { Clapperboard } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { client, signOut } from '../../api/client.ts';
import { Button } from '../../ui/button.tsx';
import { Copyable } from '../../ui/copyable.tsx';
import { Clock } from '../../ui/time.tsx';
import { Doorway } from '../sign-in/doorway.tsx';
import { useDemo } from './use-demo.ts';

/** The page that follows is as tall as the window, and gives up the banner's height. */
const MAKES_ROOM = 'h-10 [&~.h-dvh]:h-[calc(100dvh-2.5rem)] [&~.min-h-dvh]:min-h-[calc(100dvh-2.5rem)]';

function DemoBanner({ demo: { endsAt }, onEnded }: { demo: DemoView; onEnded: () => void }): ReactNode {
  const end = useMutation({ mutationFn: () => client.demo.end().then(onEnded) });
  useEffect(() => {
    if (!endsAt) return;
    const timer = setTimeout(onEnded, Date.parse(endsAt) - Date.now());
    return () => clearTimeout(timer);
  }, [endsAt, onEnded]);

  return (
    <aside aria-label="Demo" className={`flex items-center gap-2.5 border-b bg-raised px-4 ${MAKES_ROOM}`}>
      <Clapperboard className="text-accent-ink max-sm:hidden" />
      <p className="min-w-0 flex-1 text-soft max-sm:text-xs">
        <b className="font-medium text-accent-ink">Demo.</b> The agents and their spend are scripted.
        <span className="max-md:hidden"> Everything else is real, so answer, approve and review.</span>
        {endsAt && (
          <>
            {' '}
            It ends at <Clock at={endsAt} />.
          </>
        )}
      </p>
      <Button size="small" busy={end.isPending} onClick={() => end.mutate()}>
        End demo
      </Button>
    </aside>
  );
}

/** The demo's server lingers for a moment, in which the browser gives up its cookie and its service worker. */
async function forgetDemo(): Promise<void> {
  await signOut();
  for (const worker of (await navigator.serviceWorker?.getRegistrations()) ?? []) await worker.unregister();
}

function Ended({ returnUrl }: Pick<DemoView, 'returnUrl'>): ReactNode {
  useEffect(() => {
    const leave = (): unknown => returnUrl && location.replace(returnUrl);
    forgetDemo().then(leave, leave);
  }, [returnUrl]);

  return (
    <Doorway title="The demo has ended" about="Its agents, its repository and its data are deleted.">
      {returnUrl ? (
        <p role="status">Taking you back to your Steward…</p>
      ) : (
        <>
          <p>To watch agents of your own, run:</p>
          <Copyable label="Command" text="steward up" />
        </>
      )}
    </Doorway>
  );
}

/** Labels every page of a demo. In any other Steward it adds nothing. */
export function DemoFrame({ children }: { children: ReactNode }): ReactNode {
  const demo = useDemo();
  const [ended, setEnded] = useState(false);
  if (demo && ended) return <Ended returnUrl={demo.returnUrl} />;
  return (
    <>
      {demo?.isDemo && <DemoBanner demo={demo} onEnded={() => setEnded(true)} />}
      {children}
    </>
  );
}
