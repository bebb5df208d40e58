import type { ReactNode } from 'react';

export function Logo({ className = 'size-5' }: { className?: string }): ReactNode {
  return (
    <svg viewBox="0 0 24 24" aria-hidden="true" className={`shrink-0 fill-on-accent ${className}`}>
      <rect width="24" height="24" rx="6" className="fill-accent" />
      <path d="M17.6 13.7a6 6 0 1 1-7.3-7.3 5.2 5.2 0 0 0 7.3 7.3Z" />
      <circle cx="16" cy="8" r="1.4" />
    </svg>
  );
}
