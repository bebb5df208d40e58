import { useEffect, useEffectEvent } from 'react';

const TYPED_IN = 'input:not([type=checkbox]), textarea, select, [contenteditable]';
const COVER = '[role=dialog], [role=alertdialog], [role=menu]';

/** `repeats` is for keys that only move: any other acts once, however long it is held. */
type Options = { enabled?: boolean; repeats?: boolean };

export function useKeyDown(hear: (event: KeyboardEvent) => void): void {
  const onKey = useEffectEvent(hear);
  useEffect(() => {
    document.addEventListener('keydown', onKey);
    return () => document.removeEventListener('keydown', onKey);
  }, []);
}

/** A single key, heard unless the person is typing, or a dialog or a menu is open. */
export function useShortcut(key: string, act: () => void, { enabled = true, repeats = false }: Options = {}): void {
  useKeyDown((event) => {
    if (!enabled || event.key !== key || event.metaKey || event.ctrlKey || event.altKey) return;
    // An action hands its key to the next row, which must not hear the same press.
    if (event.defaultPrevented || document.querySelector(COVER)) return;
    if (event.target instanceof Element && event.target.closest(TYPED_IN)) return;
    event.preventDefault();
    if (repeats || !event.repeat) act();
  });
}
