import type { ReactNode } from 'react';

/** A link to GitHub, or to a check's own site. */
export function ForgeLink({ href, children }: { href: string; children: ReactNode }): ReactNode {
  return (
    <a href={href} target="_blank" rel="noreferrer" className="wrap-anywhere text-accent-ink hover:underline">
      {children}
    </a>
  );
}
