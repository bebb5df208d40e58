/** Joins the servers and workers of one Steward, so that each can reach a runner whose socket another holds. */
import { seconds } from '@steward/core';
import type { Link } from '../link/link.ts';
import { CONNECTED_AGAIN, type HeldLinks } from '../link/links.ts';
import { openAsker } from './asker.ts';
import { openHolder } from './holder.ts';
import type { Letter, Presence } from './messages.ts';
import { atMost } from './patience.ts';
import { Roll } from './roll.ts';
import { openWire, type Post, type WireOptions } from './wire.ts';

const BEAT_MS = seconds(1);
const ROLL_CALL_MS = seconds(2);

export type CrossingOptions = WireOptions & {
  held: HeldLinks;
  /** Read and filled in: a worker has no address of its own. */
  site: { origin: string };
  /** These have come into reach or gone out of it, and the server that holds them has not announced that. */
  onDrift(runnerIds: string[]): void;
  beatMs?: number;
};

export type Crossing = {
  linkTo(runnerId: string): Link | undefined;
  runnerIds(): string[];
  /** Tells the others what is held here, without waiting for the beat. */
  sayHere(): void;
  /** Resolves once the others have said what they hold, or Redis has taken too long. */
  joined: Promise<void>;
  close(): Promise<void>;
};

export function openCrossing({ held, site, onDrift, beatMs = BEAT_MS, ...options }: CrossingOptions): Crossing {
  const post: Post = (peer, letter) => wire.post(peer, letter);
  const [roll, asker, holder] = [new Roll(), openAsker(post), openHolder(held, post)];
  const wire = openWire(options, { hear, whole, broken });
  let wasCutOff = false;
  let expected = Number.POSITIVE_INFINITY;
  let isJoining = true;
  let allHeard = (): void => {};
  const rollCall = new Promise<void>((resolve) => {
    allHeard = resolve;
  });

  function sayHere(isNew = false): Promise<number> {
    const holdings = [...held].map(([runnerId, { connection }]) => ({ runnerId, connection }));
    return post(null, { to: 'everyone', message: { type: 'here', isNew, origin: site.origin, holdings } });
  }

  async function whole(): Promise<void> {
    if (wasCutOff) options.log.info('Redis can be reached again');
    expected = (await sayHere(true)) - 1;
    if (roll.size >= expected) allHeard();
  }

  function broken(): void {
    wasCutOff = true;
    abandon();
  }

  function abandon(peer?: string): void {
    asker.abandon(peer);
    holder.abandon(peer);
  }

  function lose(peer: string): void {
    const runnerIds = roll.strike(peer).filter((id) => !held.has(id) && !roll.holderOf(id));
    abandon(peer);
    if (runnerIds.length > 0) onDrift(runnerIds);
  }

  function greet(peer: string, { isNew, origin, holdings }: Extract<Presence, { type: 'here' }>): void {
    const wasUnknown = roll.note(peer, holdings);
    site.origin ||= origin;
    for (const { runnerId, connection } of holdings) {
      const ours = held.get(runnerId);
      if (ours && ours.connection < connection) void ours.link.close(CONNECTED_AGAIN);
    }
    if (isNew) {
      abandon(peer);
      void sayHere();
    }
    if (wasUnknown && !isJoining && holdings.length > 0) onDrift(holdings.map(({ runnerId }) => runnerId));
    if (roll.size >= expected) allHeard();
  }

  function hear(peer: string, { to, message }: Letter): void {
    if (to === 'holder') holder.hear(peer, message);
    else if (to === 'asker') asker.hear(peer, message);
    else if (message.type === 'here') greet(peer, message);
    else lose(peer);
  }

  const timer = setInterval(() => {
    for (const peer of roll.beat()) lose(peer);
    wire.check();
    void sayHere();
  }, beatMs);

  return {
    linkTo(runnerId): Link | undefined {
      const peer = roll.holderOf(runnerId);
      return peer ? asker.linkTo(peer, runnerId) : undefined;
    },
    runnerIds: () => roll.runnerIds(),
    sayHere: () => void sayHere(),
    joined: atMost(ROLL_CALL_MS, rollCall).then(() => {
      isJoining = false;
    }),
    close(): Promise<void> {
      clearInterval(timer);
      abandon();
      return wire.close({ to: 'everyone', message: { type: 'gone' } });
    },
  };
}
