/** On real PostgreSQL, where two outboxes and two runners' transactions do overlap. */
import { startOutbox } from '@steward/control';
import { startFakeReceiver } from '@steward/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { startServices } from './backend.fixture.ts';
import { escalate, incidentOfSlot, resolve, slotOf, until } from './runner.fixture.ts';
import { startSteward } from './steward.fixture.ts';

test('two outboxes tell each piece of news once, while two hosts report a shared cause', async () => {
  const { url } = await startServices();
  const [steward, receiver] = [await startSteward(url), await startFakeReceiver()];
  const outboxes = [1, 2].map(() => startOutbox(steward.control, { gapMs: () => 0, editGapMs: 0 }));
  onTestFinished(async () => {
    await Promise.all([...outboxes.map((outbox) => outbox.stop()), receiver.close()]);
    await steward.stop();
  });
  await steward.runner.connect();
  const hosts = [];
  for (const name of ['east', 'west']) {
    const project = await steward.addProject();
    await steward.owner.channels.addWebhook({ project: project.id, url: `${receiver.url}/${name}` });
    const runner = await steward.addRunner(name, project);
    const incidents = [];
    for (const [kind, reason] of Array(4)
      .fill([
        ['quota', 'usage_limit'],
        ['silent', 'no_activity'],
      ])
      .flat()) {
      incidents.push(escalate(incidentOfSlot(await runner.slot(slotOf(project, name))), kind, reason));
    }
    hosts.push({ runner, incidents });
  }
  async function reportAll(change, alter) {
    await Promise.all(
      hosts.flatMap(({ runner, incidents }) => incidents.map((incident) => runner.incident(change, alter(incident)))),
    );
    await until(async () => (await steward.prisma.post.count({ where: { pending: true } })) === 0);
  }

  await reportAll('escalated', (incident) => incident);
  await reportAll('resolved', resolve);
  const count = (path, type) =>
    receiver.attempts.filter((each) => each.path === path && JSON.parse(each.body).type === `notification.${type}`)
      .length;
  expect(['/east', '/west'].flatMap((path) => [count(path, 'opened'), count(path, 'settled')])).toEqual([5, 5, 5, 5]);
  expect(steward.logged.filter((line) => JSON.parse(line).level >= 40)).toEqual([]);
});
