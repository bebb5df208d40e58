/** A webhook's URL is all that it takes to post there, so it is kept sealed, and only its host is ever shown. */
import type { Channel } from '@steward/db';
import { WEBHOOK_FORMATS } from '@steward/protocol';
import { z } from 'zod';

const address = z.object({
  /** Its project's name, which a receiver is told. */
  project: z.string(),
  host: z.string(),
  format: z.enum(WEBHOOK_FORMATS),
  sealedUrl: z.string(),
  sealedSecret: z.string(),
});
export type Address = z.output<typeof address>;

export const addressOf = (channel: Channel): Address => address.parse(channel.address);
