import { clsx } from 'clsx';
import type { ReactNode } from 'react';

const CAP = 'inline-block min-w-4 rounded-sm border border-current/25 px-1 text-center font-normal font-sans text-xs';

export const Key = ({ children }: { children: string }): ReactNode => <kbd className={CAP}>{children}</kbd>;

/** A key on the button that it presses. The button says the same to a screen reader, and a phone has no keys. */
export function KeyHint({ children }: { children: string }): ReactNode {
  return (
    <kbd
      aria-hidden
      data-key={children}
      className={clsx(CAP, 'pointer-coarse:hidden before:content-[attr(data-key)] max-sm:hidden')}
    />
  );
}
