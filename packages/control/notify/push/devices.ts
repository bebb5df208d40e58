/** A device is a person's channel that belongs to one browser session, and ends with it. */
import { createHmac, ECDH } from 'node:crypto';
import type { NewDevice, PushView } from '@steward/protocol';
import type { Caller } from '../../access/caller.ts';
import { seal } from '../../access/sealed.ts';
import type { Control } from '../../control.ts';
import { newId } from '../../ids.ts';
import { Refusal } from '../../refusal.ts';
import { transact } from '../../store.ts';
import { mendChannels } from '../channels.ts';
import { isPushService } from './hosts.ts';
import { pushKeysOf } from './keys.ts';

const DEVICES_PER_PERSON = 20;

export async function getPush(control: Control, { credential }: Caller): Promise<PushView> {
  const own = credential.kind === 'session' ? { sessionId: credential.id } : null;
  const channel = own && (await control.prisma.channel.findUnique({ where: own }));
  return { publicKey: (await pushKeysOf(control)).publicKey, channelId: channel?.id ?? null };
}

function requireUsable({ endpoint, keys }: NewDevice, { pushHosts }: Control): void {
  if (!isPushService(endpoint, pushHosts)) {
    throw new Refusal(
      'BAD_REQUEST',
      `${URL.parse(endpoint)?.host || 'That address'} is not a push service that Steward knows. Use another browser, or add it to STEWARD_PUSH_HOSTS and start Steward again.`,
    );
  }
  try {
    ECDH.convertKey(keys.p256dh, 'prime256v1', 'base64url');
  } catch {
    throw new Refusal('BAD_REQUEST', 'keys.p256dh is not a key that a browser made. Subscribe again.');
  }
}

/** Subscribing again renews the browser's channel. Whoever had that subscription before, in another session, loses it. */
export async function subscribeDevice(control: Control, caller: Caller, input: NewDevice): Promise<PushView> {
  const { id: userId, credential } = caller;
  if (credential.kind !== 'session') {
    throw new Refusal('CONFLICT', 'Push belongs to a browser, and this is a token. Switch it on under Channels.');
  }
  requireUsable(input, control);
  const { endpoint, keys, name } = input;
  const sessionId = credential.id;
  const place = createHmac('sha256', control.secret).update(`push ${endpoint}`).digest('base64url');
  const given = { place, address: seal(control.secret, JSON.stringify({ endpoint, keys })) };

  await transact(control.prisma, async (tx) => {
    await tx.$queryRaw`SELECT id FROM "User" WHERE id = ${userId} FOR NO KEY UPDATE`;
    const others = { kind: 'push', sessionId: { not: sessionId } };
    await tx.channel.deleteMany({ where: { ...others, place } });
    if ((await tx.channel.count({ where: { ...others, userId } })) >= DEVICES_PER_PERSON) {
      throw new Refusal('CONFLICT', `You can have push on ${DEVICES_PER_PERSON} devices. Remove one first.`);
    }
    await tx.channel.upsert({
      where: { sessionId },
      create: { ...given, id: newId(), kind: 'push', name: name ?? 'A browser', userId, sessionId },
      update: { ...given, name },
    });
    await mendChannels(tx, { sessionId });
  });
  return getPush(control, caller);
}
