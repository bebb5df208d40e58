/** The process that a keeper starts: an ordinary Steward, whose whole environment points into the stage. */
import { once } from 'node:events';
import { seconds } from '@steward/core';
import { api } from '../api.ts';
import { explain } from '../explain.ts';
import { Lifetime } from '../lifetime.ts';
import { openShop, passTheNight } from './director.ts';
import type { Plan, Report } from './keeper.ts';
import { strike } from './strike.ts';

/** Time for the browser to hear the answer and sign out. */
const LINGER_MS = seconds(1.5);

const { root, port, returnUrl, lifeMs }: Plan & { root: string } = JSON.parse(process.argv[2] ?? '');
const lifetime = new Lifetime();
const report = (message: Report): Promise<unknown> => new Promise((sent) => process.send?.(message, sent));
let isEnding = false;

function end(): void {
  isEnding = true;
  setTimeout(lifetime.askToStop, LINGER_MS);
}

async function open(): Promise<string> {
  const { start } = await import('../up/up.ts');
  const endsAt = lifeMs === null ? null : Date.now() + lifeMs;
  if (lifeMs !== null) setTimeout(end, lifeMs);
  const { url } = await start({ host: '127.0.0.1', port }, lifetime, { side: 'inside', endsAt, returnUrl, end });
  await openShop(api, root);
  return url;
}

process.on('disconnect', lifetime.askToStop);
if (!process.connected) lifetime.askToStop();
// The keeper first speaks when the stage is furnished.
const opened = once(process, 'message', { signal: lifetime.signal }).then(open);
process.on('message', async () => {
  const url = await opened.catch(() => null);
  const link = url && !isEnding && (await api.me.signInLink({}).catch(() => null));
  if (url && link) await report({ access: { url, signInUrl: link.url } });
});

try {
  await opened;
  passTheNight(api, lifetime.signal).catch((error: unknown) => console.warn(error));
  await lifetime.stopAsked;
} catch (error) {
  if (!lifetime.signal.aborted) await report({ problem: explain(error, 'steward demo') });
}
// The stage goes next, so a part that would not stop has nothing left to harm.
await lifetime.stop(() => {});
await strike(root).finally(() => process.exit());
