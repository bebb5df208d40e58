import { useQueryClient } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { createRefetcher } from './cache.ts';
import { client } from './client.ts';
import { shareStream } from './live.ts';

/** Keeps every query on the page fresh, and says when it cannot. */
export function useLive(): { lost: boolean } {
  const cache = useQueryClient();
  const [lost, setLost] = useState(false);

  useEffect(() => {
    const refetch = createRefetcher(cache);
    const stream = shareStream(
      (signal) => client.live(undefined, { signal }),
      (news) => {
        setLost(news === 'lost');
        if (news !== 'lost') void refetch(news);
      },
    );
    const listening = new AbortController();
    const claimIfSeen = (): void => {
      if (!document.hidden) stream.claim();
    };
    document.addEventListener('visibilitychange', claimIfSeen, { signal: listening.signal });
    // A change of network can leave a stream open and dead.
    window.addEventListener('offline', claimIfSeen, { signal: listening.signal });
    window.addEventListener('online', claimIfSeen, { signal: listening.signal });
    window.addEventListener('pagehide', stream.release, { signal: listening.signal });
    return () => {
      listening.abort();
      stream.close();
    };
  }, [cache]);

  return { lost };
}
