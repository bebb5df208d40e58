/** One attempt at one channel, under a lease, so that no two outboxes send to it at once. */
import { minutes } from '@steward/core';
import type { Channel } from '@steward/db';
import type { Control } from '../../control.ts';
import { describeFault } from '../../faults.ts';
import { newId } from '../../ids.ts';
import { carrierOf } from '../carriers.ts';
import { wakeOutbox } from '../posts.ts';
import { nextStep, type Sending } from './next.ts';
import type { Pace } from './pace.ts';
import { markCarried, markCurrent, markSetback, postpone, setAside } from './record.ts';

const CARRY_MS = minutes(2);
const OWN_FAULT = 'Steward could not write a message for it, and keeps trying. Its log has the cause.';

export type Outbox = { control: Control; pace: Pace; cutOff: AbortSignal };

async function send({ control, pace, cutOff }: Outbox, channel: Channel, sending: Sending): Promise<void> {
  const { prisma } = control;
  const { post, parcel, showing, folded } = sending;
  // Its buttons can be pressed before it is marked.
  if (post.receipt === null) {
    await prisma.post.updateMany({ where: { id: post.id }, data: { concernIds: showing.concernIds } });
  }
  const attempt = new AbortController();
  const giveUp = (): void => attempt.abort();
  const timer = setTimeout(giveUp, CARRY_MS);
  cutOff.addEventListener('abort', giveUp);
  const outcome = await carrierOf(channel)
    .carry(control, channel, parcel, attempt.signal)
    .finally(() => {
      clearTimeout(timer);
      cutOff.removeEventListener('abort', giveUp);
    });

  if (outcome.result === 'carried') return markCarried(prisma, channel, sending, outcome.receipt, pace);
  if (cutOff.aborted) return;
  control.log.warn({ channelId: channel.id, ...outcome }, 'A message was not carried');
  if (outcome.result === 'refused') await setAside(prisma, [post, ...folded]);
  await markSetback(prisma, channel, outcome, pace);
}

/** Passes over what needs no message, up to the first that does. */
async function sendNext(outbox: Outbox, channel: Channel): Promise<void> {
  const { prisma } = outbox.control;
  while (!outbox.cutOff.aborted) {
    const next = await nextStep(outbox.control, channel, Date.now());
    if (!next) return;
    if (next.step === 'send') return send(outbox, channel, next);
    if (next.step === 'skip') await markCurrent(prisma, next.post);
    else await postpone(prisma, next.post, next.until);
  }
}

export async function attempt(outbox: Outbox, id: string): Promise<void> {
  const { control, pace } = outbox;
  const { prisma, log } = control;
  const lease = newId();
  const term = (): { leasedUntil: Date } => ({ leasedUntil: new Date(Date.now() + pace.leaseMs) });
  const past = { lte: new Date() };
  const isFree = [
    { OR: [{ leasedUntil: null }, { leasedUntil: past }] },
    { OR: [{ restsUntil: null }, { restsUntil: past }] },
  ];
  const [channel] = await prisma.channel.updateManyAndReturn({
    where: { id, AND: isFree },
    data: { lease, ...term() },
  });
  if (!channel) return wakeOutbox(prisma);

  const renewal = setInterval(() => {
    prisma.channel
      .updateMany({ where: { id, lease }, data: term() })
      .catch((error: unknown) => log.warn(describeFault(error), 'A channel’s lease was not renewed'));
  }, pace.leaseMs / 3);
  try {
    await sendNext(outbox, channel);
  } catch (error) {
    log.error({ channelId: id, ...describeFault(error) }, 'The outbox failed at a channel');
    await markSetback(prisma, channel, { result: 'failed', problem: OWN_FAULT }, pace);
  } finally {
    clearInterval(renewal);
  }
  await prisma.channel.updateMany({ where: { id, lease }, data: { lease: null, leasedUntil: null } });
  await wakeOutbox(prisma);
}
