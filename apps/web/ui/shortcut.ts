import { useEffect, useEffectEvent } from 'react';

/** A single key, heard unless the person is typing, or is in a dialog or a menu. */
export function useShortcut(key: string, act: () => void): void {
  const onKey = useEffectEvent((event: KeyboardEvent): void => {
    if (event.key !== key || event.metaKey || event.ctrlKey || event.altKey) return;
    const busy = 'input, textarea, select, [role=dialog], [role=alertdialog], [role=menu]';
    if (event.target instanceof Element && event.target.closest(busy)) return;
    event.preventDefault();
    act();
  });
  useEffect(() => {
    document.addEventListener('keydown', onKey);
    return () => document.removeEventListener('keydown', onKey);
  }, []);
}
