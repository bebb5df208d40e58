import { useSyncExternalStore } from 'react';

function subscribe(onChange: () => void): () => void {
  const listening = new AbortController();
  for (const type of ['resize', 'scroll'])
    window.visualViewport?.addEventListener(type, onChange, { signal: listening.signal });
  return () => listening.abort();
}

function coveredPx(): number {
  const seen = window.visualViewport;
  if (!seen || seen.scale > 1.01) return 0;
  return Math.max(Math.round(document.documentElement.clientHeight - seen.height - seen.offsetTop), 0);
}

/** How much of the page's foot a phone's keyboard covers. It lies over the page, and does not make it shorter. */
export const useCoveredPx = (): number => useSyncExternalStore(subscribe, coveredPx);
