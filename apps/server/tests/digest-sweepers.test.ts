/** On real PostgreSQL, where transactions do overlap. */
import { sweepDigests } from '@steward/control';
import { hours } from '@steward/core';
import { expect, onTestFinished, test } from 'vitest';
import { startServices } from './backend.fixture.ts';
import { addListener, minuteSoon } from './digest.fixture.ts';
import { askingRound, revise } from './runner.fixture.ts';
import { startSteward } from './steward.fixture.ts';

test('two sweepers write each digest once, ask for its summary once, and send one message a day', async () => {
  const { url: databaseUrl } = await startServices();
  const servers = [await startSteward(databaseUrl), await startSteward(databaseUrl)];
  for (const server of servers) onTestFinished(() => server.stop());
  const [steward] = servers;
  const { owner, runner } = steward;
  await runner.connect();
  const asked = [];
  runner.answers.summarize = ({ text }) => asked.push(text) && { summary: 'A question waits.' };

  const { id: userId } = await owner.me.update({ zone: 'UTC' });
  const heard = await addListener(steward, { userId });
  const due = minuteSoon();
  for (const project of [await steward.addProject(), await steward.addProject(), await steward.addProject()]) {
    await owner.projects.set({ project: project.id, digestTime: new Date(due).toISOString().slice(11, 16) });
    await runner.task(revise(await steward.startCard(project), 'asked', { rounds: [askingRound('Port?')] }));
  }

  for (const day of [0, 1, 2, 5]) {
    await Promise.all([...servers, ...servers].map(({ control }) => sweepDigests(control, due + hours(24 * day))));
  }
  const { entries } = await owner.digests.list({});
  expect(entries).toHaveLength(12);
  expect(entries.flatMap(({ receipt }) => receipt.unwatched)).toEqual([]);
  expect((await heard()).map(({ text }) => text.match(/^Digest · /gm).length)).toEqual([3, 3, 3, 3]);
  expect(asked).toHaveLength(entries.filter(({ summary }) => summary).length);
  expect(servers.flatMap(({ logged }) => logged).filter((line) => JSON.parse(line).level >= 40)).toEqual([]);
});
