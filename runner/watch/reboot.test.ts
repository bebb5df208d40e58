import { RESUME_PACE } from '@steward/core';
import { hang } from '@steward/testkit';
import { expect, onTestFinished, test, vi } from 'vitest';
import { RESUMED } from '../rounds/lines.ts';
import { startHost } from '../runner.fixture.ts';

test('after a reboot three rounds are resumed, and the fourth waits its turn with no alarm', async () => {
  const host = await startHost();
  const cards = [];
  for (const title of ['North', 'East', 'South', 'West']) cards.push(await host.run(`Go ${title}`, [hang(), hang()]));
  for (const card of cards) await card.untilRequests(1);
  await host.stop();
  const server = Number(await cards[0].tmux('display-message', '-p', '#{pid}'));
  for (const card of cards) await card.kill();
  process.kill(server, 'SIGKILL');

  await host.start();
  const incidents = () => cards.flatMap((card) => card.incidents());
  await expect.poll(incidents).toHaveLength(4);
  vi.useFakeTimers({ toFake: ['Date'], shouldAdvanceTime: true, now: Date.now() + RESUME_PACE.everyMs });
  onTestFinished(() => vi.useRealTimers());
  for (const card of cards) await card.untilRequests(2);
  expect(cards.map(({ talk }) => talk.prompts.slice(1))).toEqual(Array(4).fill([RESUMED]));
  const [first, , third, fourth] = incidents()
    .flatMap(({ actions }) => actions.map(({ at }) => at))
    .sort();
  expect([third, fourth].map((at) => at - first >= RESUME_PACE.everyMs)).toEqual([false, true]);
  expect(incidents().map(({ escalatedAt }) => escalatedAt)).toEqual(Array(4).fill(null));
});
