import { minutes, seconds } from '@steward/core';
import { unseal } from '../../access/sealed.ts';
import type { Carrier } from '../carrier.ts';
import { addressOf } from './address.ts';
import { payloadOf } from './payload.ts';
import { post, signatureOf } from './request.ts';

const GAP_MS = seconds(1);
const GROWTH_MS = minutes(5);
const UNREADABLE = 'Its URL was stored under another secret of this Steward. Remove the webhook and add it again.';

export const webhookCarrier: Carrier = {
  gapMs: () => GAP_MS,

  /**
   * A webhook cannot edit, so each change is a further message. A program gets them all. People get only what has grown
   * or is back, seldom, and the ending; in Slack not even that, since it has no silent message.
   */
  followUpMs(channel, turn) {
    const { format } = addressOf(channel);
    if (format === 'json') return 0;
    if (turn === 'grew' || turn === 'returned') return GROWTH_MS;
    return turn === 'settled' && format !== 'slack' ? 0 : null;
  },

  async carry(control, channel, parcel, signal) {
    const { project, format, sealedUrl, sealedSecret } = addressOf(channel);
    const [url, secret] = [sealedUrl, sealedSecret].map((sealed) => unseal(control.secret, sealed));
    if (!url || !secret) return { result: 'broken', problem: UNREADABLE };
    const now = Date.now();
    const id = `msg_${parcel.event?.id ?? parcel.postId}`;
    const { headers, body } = payloadOf(format, parcel, project, now);
    return post(new URL(url), { headers: { ...headers, ...signatureOf(secret, id, body, now) }, body }, id, signal);
  },
};
