/** Does what a person would do before bed and on waking, through the API. Everything else is the runner's own doing. */
import { execFile } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { seconds } from '@steward/core';
import type { CardView } from '@steward/protocol';
import type { Api } from '../api.ts';
import { DRAFTS, HAND_STARTED, MODEL, PLAYS } from './shop/plays.ts';
import { repositoryIn } from './stage.ts';

const LOOK_AGAIN_MS = seconds(1);
/** A visitor may stop a card, which then never gets where its script leads. */
const LONGEST_NIGHT_MS = seconds(45);

export async function openShop(api: Api, root: string): Promise<void> {
  const path = repositoryIn(root);
  await api.me.update({ name: 'Visitor' });
  await api.prices.set({ model: MODEL, input: 3, output: 15, cacheRead: 0.3, source: 'Made up for the demo' });
  const { id: project } = await api.projects.add({ path, shipContent: true });
  await api.away.set({ on: true });
  for (const { title, brief } of PLAYS) await api.tasks.create({ project, title, brief });
  for (const draft of DRAFTS) await api.tasks.create({ project, ...draft, draft: true });
  const session = ['new-session', '-d', '-s', 'my-own-session', '-x', '120', '-y', '36', '-c', path];
  await promisify(execFile)('tmux', ['-u', '-f', '/dev/null', ...session, 'claude', '--', HAND_STARTED.title]);
}

const isBusy = ({ title, status, need }: CardView): boolean =>
  !need && ['queued', 'running'].includes(status) && PLAYS.some((play) => play.title === title && !play.isLong);

/** An incident closes a moment after its card finishes, and a digest written between would say that Steward is on it. */
const isSettled = async (api: Api): Promise<boolean> =>
  !(await api.tasks.list({})).some(isBusy) && !(await api.incidents.list({})).some(({ status }) => status === 'open');

/** Coming back from away mode is what writes the digest. */
export async function passTheNight(api: Api, signal: AbortSignal): Promise<void> {
  const morning = Date.now() + LONGEST_NIGHT_MS;
  do await sleep(LOOK_AGAIN_MS, undefined, { signal });
  while (Date.now() < morning && !(await isSettled(api)));
  await api.away.set({ on: false });
}
