/** What every page has: the palette and its button, a new card, and the list of keys. */
import { hasRole } from '@steward/core';
import { Search } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { changeQuery } from '../../ui/address.tsx';
import { IconButton } from '../../ui/button.tsx';
import { useKeyDown, useShortcut } from '../../ui/shortcut.ts';
import { NewCard } from '../card/new-card.tsx';
import { useViewer } from '../shell/viewer.ts';
import { Keys } from './keys.tsx';
import { Palette } from './palette.tsx';

export function Anywhere(): ReactNode {
  const operated = useViewer().projects.filter(({ role }) => hasRole(role, 'operator'));
  const filing = useSearchParams().has('new');
  const [open, setOpen] = useState<'palette' | 'keys' | null>(null);
  const close = (): void => setOpen(null);
  useShortcut('c', () => changeQuery({ new: '1' }), { enabled: operated.length > 0 });
  useShortcut('?', () => setOpen('keys'));
  useKeyDown((event) => {
    // A terminal under a person's control has taken its Ctrl-K by now.
    if (event.key !== 'k' || !(event.ctrlKey || event.metaKey) || event.defaultPrevented) return;
    event.preventDefault();
    if (!event.repeat) setOpen(open === 'palette' ? null : 'palette');
  });

  return (
    <>
      <IconButton
        icon={Search}
        label="Command palette"
        title="Command palette (Ctrl K or ⌘ K)"
        aria-keyshortcuts="Control+K Meta+K"
        onClick={() => setOpen('palette')}
      />
      {open === 'palette' && <Palette onClose={close} onKeys={() => setOpen('keys')} />}
      {open === 'keys' && <Keys onClose={close} />}
      {filing && <NewCard projects={operated} onClose={() => changeQuery({ new: null }, 'replaceState')} />}
    </>
  );
}
