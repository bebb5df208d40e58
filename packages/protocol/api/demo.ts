import { z } from 'zod';
import { isoTime } from '../fields.ts';
import { ok, route } from './route.ts';

/** How long a demo that was started from a page runs, unless it is ended. */
export const DEMO_MINUTES = 30;

/** A demo listens on loopback only, so only a browser that reached Steward by one of these names can follow. */
export const isLoopbackUrl = (url: string): boolean =>
  ['127.0.0.1', 'localhost', '[::1]'].includes(new URL(url).hostname);

const demoView = z.object({
  isDemo: z.boolean(),
  /** Whether this Steward can start a demo beside itself. */
  canStart: z.boolean(),
  /** When it ends by itself. Null for `steward demo`, which runs until it is stopped. */
  endsAt: isoTime.nullable(),
  /** The Steward that started it. */
  returnUrl: z.string().nullable(),
});
export type DemoView = z.output<typeof demoView>;

export const demoRoutes = {
  demo: {
    get: route('GET', '/demo', 'Whether this Steward is a demo (needs no sign-in)').output(demoView),
    start: route('POST', '/demo', 'Start a demo beside this Steward, or join the one that runs (the owner)').output(
      z.object({ signInUrl: z.string() }),
    ),
    end: route('DELETE', '/demo', 'End this Steward, if it is a demo, and delete all of it (the owner)').output(ok),
  },
};
