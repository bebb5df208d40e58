import { LIMITS } from '@steward/core';
import { clsx } from 'clsx';
import { Search } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { changeQuery } from './address.tsx';
import { CONTROL, ONE_LINE } from './fields.tsx';
import { useShortcut } from './shortcut.ts';

const TYPING_PAUSE_MS = 250;

/** Writes `search` into the address, and starts again from the first page. */
export function SearchBox({ label, search }: { label: string; search: string }): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  /** What has been typed and is not in the address yet. */
  const [typed, setTyped] = useState<string | null>(null);
  const tooLong = typed !== null && typed.length > LIMITS.titleChars;
  if (typed === search) setTyped(null);
  useShortcut('/', () => input.current?.focus());
  useEffect(() => {
    if (typed === null || tooLong) return;
    const timer = setTimeout(() => changeQuery({ search: typed, before: null }, 'replaceState'), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed, tooLong]);

  return (
    <div className="relative max-sm:w-full sm:w-64">
      <Search className="pointer-events-none absolute top-2 left-2.5 text-faint pointer-coarse:top-2.5" />
      <input
        ref={input}
        type="search"
        aria-label={label}
        aria-keyshortcuts="/"
        aria-invalid={tooLong || undefined}
        placeholder="Search"
        className={clsx(CONTROL, ONE_LINE, 'pl-8')}
        value={typed ?? search}
        onChange={(event) => setTyped(event.target.value)}
      />
      {tooLong && (
        <p role="alert" className="mt-1 text-need text-xs">
          A search is at most {LIMITS.titleChars} characters.
        </p>
      )}
    </div>
  );
}
