/** Web Push. A device is a channel, so it is tested and removed as any other is. */
import { z } from 'zod';
import { id, line } from '../fields.ts';
import { name, route } from './route.ts';

const pushView = z.object({
  /** What a browser subscribes with. */
  publicKey: z.string(),
  /** The channel of the browser that asks, if push is on there. */
  channelId: id.nullable(),
});
export type PushView = z.output<typeof pushView>;

const key = (chars: number): z.ZodString =>
  z.string().regex(new RegExp(`^[\\w-]{${chars}}={0,2}$`), 'is not a key that a browser made');

/** A browser's `PushSubscription`, as JSON, and what to call the device. */
export const newDevice = z.object({
  endpoint: line(2000),
  keys: z.object({ p256dh: key(87), auth: key(22) }),
  name: name.optional(),
});
export type NewDevice = z.output<typeof newDevice>;

export const pushRoutes = {
  push: {
    get: route('GET', '/push', 'Get the key to subscribe with, and this browser’s channel').output(pushView),
    subscribe: route('PUT', '/push', 'Push escalations to this browser, until it signs out')
      .input(newDevice)
      .output(pushView),
  },
};
