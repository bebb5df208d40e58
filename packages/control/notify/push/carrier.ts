import { createHash } from 'node:crypto';
import { hours, minutes, seconds } from '@steward/core';
import { encrypt, getVapidHeaders, type PushSubscription } from 'web-push';
import { unseal } from '../../access/sealed.ts';
import type { Control } from '../../control.ts';
import type { Carrier, Outcome, Parcel } from '../carrier.ts';
import { announceChannel } from '../channels.ts';
import { outcomeOf } from '../webhook/request.ts';
import { isPushService } from './hosts.ts';
import { pushKeysOf } from './keys.ts';
import { payloadOf } from './payload.ts';

const GAP_MS = seconds(1);
const GROWTH_MS = minutes(5);
const TIMEOUT_MS = seconds(10);
/** How long the service keeps a push for a device that is off. */
const KEPT_MS = hours(24);
const ENCODING = 'aes128gcm';
/** A service wants a contact, and a loopback address is none. */
const NO_CONTACT = 'mailto:steward@example.com';
const SWITCH_AGAIN = 'Switch push off and on again on that device.';

async function requestFor(
  control: Control,
  { endpoint, keys }: PushSubscription,
  parcel: Parcel,
): Promise<RequestInit> {
  const { publicKey, privateKey } = await pushKeysOf(control);
  const contact = control.origin.startsWith('https://') ? control.origin : NO_CONTACT;
  // An ending takes the place of news that the device has yet to fetch. A silent update must not, or nothing would sound.
  const topic = createHash('sha256').update(parcel.postId).digest('base64url').slice(0, 32);
  const headers = {
    authorization: getVapidHeaders(new URL(endpoint).origin, contact, publicKey, privateKey, ENCODING).Authorization,
    ...{ 'content-type': 'application/octet-stream', 'content-encoding': ENCODING, ttl: String(KEPT_MS / 1000) },
    urgency: parcel.message.silent ? 'normal' : 'high',
    ...(parcel.event?.turn === 'grew' ? {} : { topic }),
  };
  const { cipherText } = encrypt(keys.p256dh, keys.auth, payloadOf(parcel), ENCODING);
  return { method: 'POST', redirect: 'manual', headers, body: new Uint8Array(cipherText) };
}

function outcomeOfPush({ status, headers }: Response, host: string, receipt: string): Outcome {
  const outcome = outcomeOf({ status, retryAfter: headers.get('retry-after') ?? undefined }, host, receipt, Date.now());
  if (outcome.result !== 'broken' && outcome.result !== 'refused') return outcome;
  return { result: outcome.result, problem: `${host} answered ${status}. ${SWITCH_AGAIN}` };
}

export const pushCarrier: Carrier = {
  gapMs: () => GAP_MS,

  /** A browser must show every push, so only the ending follows, and seldom what has grown or is back. Each replaces the first. */
  followUpMs: (_, turn) => (turn === 'grew' || turn === 'returned' ? GROWTH_MS : turn === 'settled' ? 0 : null),

  async carry(control, channel, parcel, signal) {
    const address = unseal(control.secret, String(channel.address));
    if (!address) return { result: 'broken', problem: `It was set up under another secret. ${SWITCH_AGAIN}` };
    const subscription: PushSubscription = JSON.parse(address);
    const { host } = new URL(subscription.endpoint);
    if (!isPushService(subscription.endpoint, control.pushHosts)) {
      return { result: 'broken', problem: `${host} is no longer in STEWARD_PUSH_HOSTS. Add it, or remove the device.` };
    }
    try {
      const response = await fetch(subscription.endpoint, {
        ...(await requestFor(control, subscription, parcel)),
        signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]),
      });
      await response.body?.cancel();
      if (response.status !== 404 && response.status !== 410) return outcomeOfPush(response, host, parcel.postId);
      // By its place too, since the browser may have subscribed anew meanwhile.
      await control.prisma.channel.deleteMany({ where: { id: channel.id, place: channel.place } });
      await announceChannel(control.prisma, channel);
      return { result: 'failed', problem: `${channel.name} is no longer subscribed. Switch push on there again.` };
    } catch {
      return { result: 'failed', problem: `${host} could not be reached. Check the network; Steward keeps trying.` };
    }
  },
};
