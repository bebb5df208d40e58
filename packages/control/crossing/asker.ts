/** Links to the runners that other servers hold. */
import { seconds } from '@steward/core';
import { newId } from '../ids.ts';
import type { Link } from '../link/link.ts';
import { openRequests, type Requests } from '../link/requests.ts';
import { Refusal } from '../refusal.ts';
import { openStreams, RUNNER_AWAY, type Streams } from '../terminal/streams.ts';
import type { ToAsker, ToHolder } from './messages.ts';
import { openWaits } from './patience.ts';
import type { Post } from './wire.ts';

const CLOSE_MS = seconds(3);

const outOfReach = (): Refusal =>
  new Refusal(
    'SERVICE_UNAVAILABLE',
    'The runner is on a server that cannot be reached. Try again, and if it lasts, check that server and Redis.',
  );

type FarLink = { requests: Requests; streams: Streams };

export type Asker = {
  linkTo(holder: string, runnerId: string): Link;
  hear(holder: string, message: ToAsker): void;
  /** Fails what is under way with one holder, or with all. */
  abandon(holder?: string): void;
};

export function openAsker(post: Post): Asker {
  const byHolder = new Map<string, Map<string, FarLink>>();
  const closings = openWaits(CLOSE_MS);
  const send = async (holder: string, message: ToHolder): Promise<boolean> =>
    (await post(holder, { to: 'holder', message })) > 0;

  function open(holder: string, runnerId: string): FarLink {
    const requests = openRequests(async (message) => {
      if (await send(holder, { ...message, runnerId })) return;
      await requests.answer(message.requestId, outOfReach());
    });
    const streams = openStreams(async (message) => {
      if (!(await send(holder, { ...message, runnerId }))) streams.deliver(message.streamId, RUNNER_AWAY);
    });
    return { requests, streams };
  }

  function close(holder: string, runnerId: string, reason: string): Promise<void> {
    const requestId = newId();
    void send(holder, { type: 'close', runnerId, requestId, reason }).then((sent) => sent || closings.end(requestId));
    return closings.wait(requestId);
  }

  async function hear(holder: string, message: ToAsker): Promise<void> {
    const { runnerId } = message;
    const far = byHolder.get(holder)?.get(runnerId);
    switch (message.type) {
      case 'stream':
        return far?.streams.deliver(message.streamId, message.message);
      case 'closed':
        return closings.end(message.requestId);
      case 'refusal':
        return far?.requests.answer(message.requestId, new Refusal(message.code, message.why));
      case 'reply':
        await far?.requests.answer(message.requestId, message.reply);
        await send(holder, { type: 'used', runnerId, requestId: message.requestId });
    }
  }

  function farLink(holder: string, runnerId: string): FarLink {
    const links = byHolder.get(holder) ?? new Map<string, FarLink>();
    const far = links.get(runnerId) ?? open(holder, runnerId);
    byHolder.set(holder, links.set(runnerId, far));
    return far;
  }

  function abandon(holder: string): void {
    const links = byHolder.get(holder)?.values() ?? [];
    byHolder.delete(holder);
    for (const { requests, streams } of links) {
      requests.abandon(outOfReach());
      streams.abandon();
    }
  }

  return {
    linkTo: (holder, runnerId) => ({
      ask: (request, use) => farLink(holder, runnerId).requests.ask(request, use),
      openStream: (opening, hear) => farLink(holder, runnerId).streams.openStream(opening, hear),
      close: (reason) => close(holder, runnerId, reason),
    }),
    hear: (holder, message) => void hear(holder, message),
    abandon(holder): void {
      for (const each of holder ? [holder] : [...byHolder.keys()]) abandon(each);
    },
  };
}
