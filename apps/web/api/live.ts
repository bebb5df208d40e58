/**
 * A browser allows six connections to a host, so its tabs share one stream. The tab that was looked at last holds it
 * and passes on what it hears. When that tab closes or falls silent, the others claim it, and the latest claim wins.
 */
import { seconds } from '@steward/core';
import type { LiveEvent } from '@steward/protocol';

export type News = LiveEvent['topic'] | 'lost';
export type OpenStream = (signal: AbortSignal) => Promise<AsyncIterable<LiveEvent>>;

type Message = { kind: 'news'; news: News } | { kind: 'claim'; at: number } | { kind: 'release' };

/** Longer than two of the server's pings. */
export const SILENCE_MS = seconds(40);
const REOPEN_MS = 250;
const RETRY_MS = seconds(2);

/** A stream that was merely cut is opened again in silence; the connection is lost when that fails too. */
async function follow(open: OpenStream, signal: AbortSignal, tell: (news: News) => void): Promise<void> {
  while (!signal.aborted) {
    let answered = false;
    try {
      for await (const { topic } of await open(signal)) {
        answered = true;
        if (!signal.aborted) tell(topic);
      }
    } catch {
      // However a stream ends, the remedy is to open another.
    }
    if (!answered && !signal.aborted) tell('lost');
    await new Promise((resolve) => setTimeout(resolve, answered ? REOPEN_MS : RETRY_MS));
  }
}

export type SharedStream = { claim: () => void; release: () => void; close: () => void };

export function shareStream(open: OpenStream, onNews: (news: News) => void): SharedStream {
  const tabs = new BroadcastChannel('steward-live');
  const post = (message: Message): void => tabs.postMessage(message);
  let held: { at: number; stream: AbortController } | null = null;
  let watchdog: ReturnType<typeof setTimeout> | undefined;

  function expectNews(): void {
    clearTimeout(watchdog);
    watchdog = setTimeout(() => {
      if (held) tell('lost');
      claim();
    }, SILENCE_MS);
  }

  function hear(news: News): void {
    expectNews();
    onNews(news);
  }

  function tell(news: News): void {
    post({ kind: 'news', news });
    hear(news);
  }

  function drop(): void {
    held?.stream.abort();
    held = null;
  }

  function claim(): void {
    drop();
    // The fraction settles claims made in the same millisecond.
    held = { at: Date.now() + Math.random(), stream: new AbortController() };
    post({ kind: 'claim', at: held.at });
    expectNews();
    void follow(open, held.stream.signal, tell);
  }

  function release(): void {
    if (held) post({ kind: 'release' });
    drop();
  }

  tabs.onmessage = ({ data }: MessageEvent<Message>): void => {
    if (data.kind === 'news') hear(data.news);
    else if (data.kind === 'release' && !held) claim();
    else if (data.kind === 'claim' && held) {
      if (data.at > held.at) drop();
      else post({ kind: 'claim', at: held.at });
    }
  };

  function close(): void {
    release();
    clearTimeout(watchdog);
    tabs.close();
  }

  claim();
  return { claim, release, close };
}
