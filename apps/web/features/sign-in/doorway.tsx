import type { ReactNode } from 'react';
import { Logo } from '../../ui/logo.tsx';

type DoorwayProps = { title: string; about?: ReactNode; footnote?: ReactNode; children: ReactNode };

/** The frame of a page that needs no session. */
export function Doorway({ title, about, footnote, children }: DoorwayProps): ReactNode {
  return (
    <main className="mx-auto flex min-h-dvh max-w-sm flex-col px-4 pt-[14dvh] pb-8">
      <title>{title}</title>
      <Logo className="mx-auto size-9" />
      <h1 className="wrap-anywhere mt-4 text-center font-semibold text-xl">{title}</h1>
      {about && <p className="wrap-anywhere mt-1 text-balance text-center text-soft">{about}</p>}
      <div className="mt-6 flex flex-col gap-4 rounded-xl border bg-surface p-5 shadow-card">{children}</div>
      {footnote && <p className="mt-4 text-balance text-center text-soft">{footnote}</p>}
    </main>
  );
}
