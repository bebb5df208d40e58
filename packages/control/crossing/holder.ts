/** Serves other processes on the links that this one holds. */
import { seconds } from '@steward/core';
import type { RunnerReply, StreamOpening, ToViewer } from '@steward/protocol';
import type { HeldLinks } from '../link/links.ts';
import { unanswered } from '../link/requests.ts';
import { Refusal } from '../refusal.ts';
import { RUNNER_AWAY, type Stream } from '../terminal/streams.ts';
import type { ToAsker, ToHolder } from './messages.ts';
import { openWaits } from './patience.ts';
import type { Post } from './wire.ts';

/** How long a runner's reports wait for an asker that has its reply and says no more. */
const USE_MS = seconds(10);

type Of<Type> = Extract<ToHolder, { type: Type }>;

export type Holder = {
  hear(asker: string, message: ToHolder): void;
  /** Ends the streams of one asker, or of all, so that nobody keeps control of a terminal that they cannot reach. */
  abandon(asker?: string): void;
};

export function openHolder(held: HeldLinks, post: Post): Holder {
  const streams = new Map<string, { asker: string; stream: Stream; end(): void }>();
  const uses = openWaits(USE_MS);
  const send = async (asker: string, message: ToAsker): Promise<boolean> =>
    (await post(asker, { to: 'asker', message })) > 0;

  async function ask(asker: string, { runnerId, requestId, request }: Of<'request'>): Promise<void> {
    /** The link's turn lasts until the asker has used the reply, as it would in one process. */
    function passOn(reply: RunnerReply): Promise<void> {
      const used = uses.wait(requestId);
      void send(asker, { type: 'reply', runnerId, requestId, reply }).then(async (sent) => {
        if (sent) return;
        uses.end(requestId);
        await refuse(unanswered('gave an answer that could not be passed on'));
      });
      return used;
    }
    function refuse(error: unknown): Promise<boolean> {
      const { code, message: why } = error instanceof Refusal ? error : unanswered('could not be asked');
      const kind = code === 'BAD_REQUEST' ? code : 'SERVICE_UNAVAILABLE';
      return send(asker, { type: 'refusal', runnerId, requestId, code: kind, why });
    }
    try {
      const link = held.get(runnerId)?.link;
      await (link ? link.ask(request, passOn) : refuse(unanswered('has just disconnected')));
    } catch (error) {
      await refuse(error);
    }
  }

  function open(asker: string, runnerId: string, streamId: string, opening: StreamOpening): void {
    async function tell(message: ToViewer): Promise<void> {
      if (message.say === 'ended') streams.delete(streamId);
      if (!(await send(asker, { type: 'stream', runnerId, streamId, message }))) streams.get(streamId)?.end();
    }
    const opened = held.get(runnerId)?.link.openStream(opening, tell);
    const end = (): void => {
      opened?.close();
      void tell(RUNNER_AWAY);
    };
    if (opened) streams.set(streamId, { asker, stream: opened, end });
    else end();
  }

  function relay(asker: string, { runnerId, streamId, message }: Of<'stream'>): void {
    const stream = streams.get(streamId)?.stream;
    if (message.say === 'open') open(asker, runnerId, streamId, message);
    else if (message.say !== 'close') stream?.send(message);
    else if (streams.delete(streamId)) stream?.close();
  }

  async function hear(asker: string, message: ToHolder): Promise<void> {
    switch (message.type) {
      case 'request':
        return ask(asker, message);
      case 'used':
        return uses.end(message.requestId);
      case 'stream':
        return relay(asker, message);
      case 'close': {
        const { runnerId, requestId, reason } = message;
        await held.get(runnerId)?.link.close(reason);
        await send(asker, { type: 'closed', runnerId, requestId });
      }
    }
  }

  return {
    hear: (asker, message) => void hear(asker, message),
    abandon(asker): void {
      for (const each of streams.values()) if (!asker || each.asker === asker) each.end();
    },
  };
}
