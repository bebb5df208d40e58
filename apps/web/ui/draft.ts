import { useCallback, useState } from 'react';

const PREFIX = 'steward-draft-v1:';

function read<Draft>(key: string): Draft | null {
  try {
    return JSON.parse(sessionStorage.getItem(PREFIX + key) ?? 'null');
  } catch {
    return null;
  }
}

function write(key: string, draft: unknown): void {
  try {
    if (draft === null) sessionStorage.removeItem(PREFIX + key);
    else sessionStorage.setItem(PREFIX + key, JSON.stringify(draft));
  } catch {
    // With storage full or forbidden, the draft still lasts as long as its form.
  }
}

/** Typed text that outlives its form: a closed sheet, a reload, a new sign-in. The key must not change while mounted. */
export function useDraft<Draft>(key: string): [Draft | null, (draft: Draft | null) => void] {
  const [draft, setDraft] = useState(() => read<Draft>(key));
  const keep = useCallback(
    (next: Draft | null): void => {
      write(key, next);
      setDraft(next);
    },
    [key],
  );
  return [draft, keep];
}

export const forgetDrafts = (): void => sessionStorage.clear();
