/** The URL by which an outside service notices that Steward is down. It is the owner's alone. */
import { z } from 'zod';
import { isoTime } from '../fields.ts';
import { webhookUrl } from './channels.ts';
import { route } from './route.ts';

const heartbeatView = z.object({
  /** Null while none is set. The rest of its URL is a secret. */
  heartbeat: z
    .object({
      host: z.string(),
      /** When a call last went through. */
      answeredAt: isoTime.nullable(),
      failing: z.object({ problem: z.string(), since: isoTime }).nullable(),
    })
    .nullable(),
});
export type HeartbeatView = z.output<typeof heartbeatView>;

export const heartbeatRoutes = {
  get: route('GET', '/heartbeat', 'See how the heartbeat URL is answering').output(heartbeatView),
  set: route('PUT', '/heartbeat', 'Set the URL that Steward calls each minute, and call it now')
    .input(z.strictObject({ url: webhookUrl }))
    .output(heartbeatView),
  remove: route('DELETE', '/heartbeat', 'Stop calling the heartbeat URL').output(heartbeatView),
};
