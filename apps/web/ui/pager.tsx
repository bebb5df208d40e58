import { ChevronLeft, ChevronRight } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import type { MouseEvent, ReactNode } from 'react';
import { changeQuery } from './address.tsx';
import { Button } from './button.tsx';

/** The API pages only backwards, so the address keeps the cursor of each page passed, and the last is this page's. */
const useTrail = (): string[] => useSearchParams().getAll('before');

export const useCursor = (): string | undefined => useTrail().at(-1);

export function Pager({ next, busy }: { next: string | null; busy: boolean }): ReactNode {
  const trail = useTrail();
  if (trail.length === 0 && next === null) return null;
  const turnTo = (before: string[]) => (event: MouseEvent) => {
    changeQuery({ before });
    event.currentTarget.closest('[data-scrolls]')?.scrollTo({ top: 0 });
  };
  return (
    <nav aria-label="Pages" className="flex items-center justify-center gap-4 p-4">
      <Button icon={ChevronLeft} busy={busy} disabled={trail.length === 0} onClick={turnTo(trail.slice(0, -1))}>
        Newer
      </Button>
      <span className="text-faint">Page {trail.length + 1}</span>
      <Button busy={busy} disabled={next === null} onClick={turnTo([...trail, next ?? ''])}>
        Older <ChevronRight />
      </Button>
    </nav>
  );
}
