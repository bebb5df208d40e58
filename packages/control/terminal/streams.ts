/** The streams on one runner's link. They take no turn on it, since they store nothing. */
import { type StreamOpening, type ToRunner, type ToStream, type ToViewer, terminalEnd } from '@steward/protocol';
import type { Control } from '../control.ts';
import { newId } from '../ids.ts';

export const RUNNER_AWAY = terminalEnd('lost', 'The runner is not connected.');

type Hear = (message: ToViewer) => void;

export type Stream = { send(message: Exclude<ToStream, { say: 'open' | 'close' }>): void; close(): void };

export type Streams = {
  openStream(opening: StreamOpening, hear: Hear): Stream;
  deliver(streamId: string, message: ToViewer): void;
  abandon(): void;
};

export function openStreams(sendToRunner: (message: Extract<ToRunner, { type: 'stream' }>) => void): Streams {
  const open = new Map<string, Hear>();

  function deliver(streamId: string, message: ToViewer): void {
    const hear = open.get(streamId);
    if (message.say === 'ended') open.delete(streamId);
    hear?.(message);
  }

  return {
    openStream(opening, hear): Stream {
      const streamId = newId();
      function send(message: ToStream): void {
        if (open.has(streamId)) sendToRunner({ type: 'stream', streamId, message });
        if (message.say === 'close') open.delete(streamId);
      }
      open.set(streamId, hear);
      send(opening);
      return { send, close: () => send({ say: 'close' }) };
    },
    deliver,
    abandon(): void {
      for (const streamId of open.keys()) {
        // A server in between may only have been slow, and would keep the terminal open.
        sendToRunner({ type: 'stream', streamId, message: { say: 'close' } });
        deliver(streamId, RUNNER_AWAY);
      }
    },
  };
}

/** The one place where a stream reaches a runner's link. */
export function streamFrom({ links }: Control, runnerId: string, opening: StreamOpening, hear: Hear): Stream | null {
  const stream = links.get(runnerId)?.openStream(opening, hear) ?? null;
  if (!stream) hear(RUNNER_AWAY);
  return stream;
}
