import { hours, minutes } from '@steward/core';
import { startWorker } from '@steward/worker';
import { expect, test } from 'vitest';
import { digestTools, lines } from './digest.fixture.ts';
import { askingRound, endedRound, escalate, incidentOf, resolve, revise, runOf, until } from './runner.fixture.ts';
import { refusalOf, shareSteward } from './steward.fixture.ts';

const steward = shareSteward();
const { digest, set, sweep, dueSoon, ask, listenAs } = digestTools(steward);

test('the digest lists the day, once, and the next begins where it ended', async () => {
  const { runner, project } = steward;
  const [merged, stuck, asking, review] = [
    await steward.startCard(project, 'Merged'),
    await steward.startCard(project, 'Stuck'),
    await steward.startCard(project, 'Asking'),
    await steward.startCard(project, 'Review'),
  ];
  const actions = [{ action: 'nudge', occasion: null, at: Date.now(), result: 'succeeded', attempt: 1 }];
  await runner.incident('resolved', resolve(incidentOf(merged, { actions })));
  await runner.incident('escalated', escalate(incidentOf(stuck), 'quota', 'usage_limit'));
  await runner.task(revise(asking, 'asked', { rounds: [askingRound('Port?')] }));
  const finish = (task) => runner.task(revise(task, 'finished', { rounds: [endedRound('finished')] }));
  await runner.task(
    revise(await finish(merged), 'merged', { closed: { as: 'merged', at: Date.now(), by: null, note: null } }),
  );
  await finish(review);
  const minute = Math.floor(merged.admittedAt / minutes(1)) * minutes(1);
  const used = (subjectId, output) => ({
    ...{ projectId: project.id, subjectId, round: 1, model: 'sonnet', minute },
    tokens: { input: 3_000_000_000, output, cacheRead: 0, cacheWrite5m: 0, cacheWrite1h: 0 },
  });
  await runner.report({ type: 'usage', usage: [used(merged.id, 1), used(merged.id, 2), used(stuck.id, 10)] });
  await runner.report({ type: 'usage', usage: [used(merged.id, 5)] });

  const due = await dueSoon();
  await sweep(due - 1);
  expect((await digest()).preview).toBe(true);
  await Promise.all([sweep(due), sweep(due), sweep(due + 1000)]);
  const first = await digest();
  expect(first).toMatchObject({ preview: false, to: new Date(due).toISOString() });
  expect(lines(first.done)).toEqual(['Merged: Merged into its base', expect.stringMatching(/^Review: Finished/)]);
  expect(lines(first.stuck)).toEqual([
    'Stuck: quota · the usage limit is reached · needs you',
    'Merged: API error · the model’s API failed · nudged 1/2 · the work moved again',
  ]);
  expect(lines(first.waiting)).toEqual([
    'Stuck: quota · the usage limit is reached',
    'Asking: Port?',
    'Review: ready for review, unverified',
  ]);
  expect(first.receipt).toMatchObject({ fixes: 1, unwatched: [] });
  expect(first.spend).toMatchObject({ totalTokens: 6_000_000_015, costMicroUsd: null, models: [{ model: 'sonnet' }] });

  await sweep(due + hours(27));
  const second = await digest();
  expect(second).toMatchObject({ from: first.to, done: [], spend: { totalTokens: 0, costMicroUsd: 0 } });
  expect(second.stuck.map(({ title }) => title)).toEqual(['Stuck']);
  expect(await steward.prisma.digest.count({ where: { projectId: project.id } })).toBe(2);
});

test('with Steward switched off there is none, and asking says why', async () => {
  await set({ enabled: false });
  await sweep(await dueSoon());
  expect(await refusalOf(digest())).toMatch(/^409 Steward is switched off in app\d+, so there is no digest/);
  expect((await steward.owner.overview()).digests.map(({ project }) => project.id)).not.toContain(steward.project.id);
  await set({ enabled: true });
  expect((await digest()).preview).toBe(true);
});

test('the worker writes a missed digest as it starts', async () => {
  const createdAt = new Date(Date.now() - hours(50));
  await steward.prisma.project.update({ where: { id: steward.project.id }, data: { createdAt } });
  const worker = startWorker(steward);
  await until(async () => !(await digest()).preview);
  await worker.stop();
  expect(await digest()).toMatchObject({ preview: false, from: createdAt.toISOString() });
  expect((await digest(true)).from).toBe((await digest()).to);
});

test('each zone has its own, and someone who moves misses nothing', async () => {
  const member = await steward.addMember(steward.project, 'viewer');
  await member.api.me.update({ zone: 'Etc/GMT+6' });
  const theirs = async (api) => (await api.digests.list({ project: steward.project.id })).entries.reverse();
  const due = await dueSoon();
  await sweep(due);
  expect([(await theirs(steward.owner)).length, (await theirs(member.api)).length]).toEqual([1, 0]);
  await sweep(due + hours(6));
  await member.api.me.update({ zone: 'utc' });
  await sweep(due + hours(24));

  const hoursOf = (digests) =>
    digests.map(({ from, to }) => [from, to].map((at) => Math.round((Date.parse(at) - due) / hours(1)) + 0));
  expect(hoursOf(await theirs(steward.owner))).toEqual([
    [expect.closeTo(0), 0],
    [0, 24],
  ]);
  expect(hoursOf(await theirs(member.api))).toEqual([
    [expect.closeTo(0), 6],
    [6, 24],
  ]);
  expect((await member.api.digests.get({ project: steward.project.id })).from).toBe(
    new Date(due + hours(6)).toISOString(),
  );
});

test('earlier ones are paged, and each can be opened', async () => {
  const due = await dueSoon();
  for (const day of [0, 1, 2]) await sweep(due + hours(24 * day));
  const list = (before) => steward.owner.digests.list({ project: steward.project.id, limit: 2, before });
  const first = await list();
  const second = await list(first.next);
  expect([...first.entries, ...second.entries].map(({ to }) => (Date.parse(to) - due) / hours(24))).toEqual([2, 1, 0]);
  expect(second.next).toBeNull();
  expect(await steward.owner.digests.open({ id: second.entries[0].id })).toEqual(second.entries[0]);
  expect(await refusalOf(list('nonsense'))).toMatch(/^400 before is not a cursor/);
});

test('those that fall due together are one message, with a summary and a link on each line', async () => {
  const other = await steward.addProject();
  const [own, group] = [await listenAs('owner'), await listenAs('project', 'Etc/GMT+6')];
  const card = await ask('Fix login', 'Which port?');
  const asked = [];
  steward.runner.answers.summarize = ({ text }) => asked.push(text) && { summary: 'Fix login needs a port.' };
  const due = await dueSoon();
  await steward.owner.projects.set({ project: other.id, digestTime: new Date(due).toISOString().slice(11, 16) });
  await Promise.all([sweep(due), sweep(due)]);

  const [message, ...others] = await own();
  expect([others, await group()]).toEqual([[], []]);
  expect(message.silent).toBe(false);
  expect(message.text.replace(/ · \w+ \d+, \d.*/g, '').split('\n')).toEqual([
    ...[`Digest · ${steward.project.name}`, 'Fix login needs a port.', '', 'Waiting on you'],
    ...[
      '• #1 Fix login · Which port?',
      '',
      'Spend · Nothing spent',
      '0 fixes made · 0 min lost to stalls · watched throughout',
      '',
    ],
    ...[`Digest · ${other.name}`, 'Nothing done, stuck or waiting.', 'Spend · Nothing spent', expect.any(String)],
  ]);
  expect(message.lines[4][1].href).toBe(`${steward.url}/p/${steward.project.name}?card=${card.id}`);
  expect(asked).toEqual([expect.stringContaining('• #1 Fix login · Which port?')]);
  expect((await digest()).summary).toBe('Fix login needs a port.');

  await sweep(due + hours(6));
  expect([(await own()).length, (await group()).length]).toEqual([1, 1]);
});

test('an empty one makes no sound and asks no model, and a muted one is not sent', async () => {
  const own = await listenAs('owner');
  const due = await dueSoon();
  steward.runner.heard = [];
  await sweep(due);
  expect(await own()).toMatchObject([{ silent: true }]);
  expect(steward.runner.all('request').map(({ request }) => request.ask)).toEqual(['catch_up']);

  await steward.prisma.member.updateMany({ where: { projectId: steward.project.id }, data: { muted: true } });
  await sweep(due + hours(24));
  expect([(await own()).length, Date.parse((await digest()).from)]).toEqual([1, due]);
});

test('a slow summary is left out', async () => {
  const own = await listenAs('owner');
  await ask('Fix login', 'Which port?');
  steward.runner.answers.summarize = () => new Promise(() => {});
  await sweep(await dueSoon(), { waitMs: 200 });
  expect(await own()).toMatchObject([{ text: expect.stringContaining('Which port?') }]);
  expect((await digest()).summary).toBeNull();
});

test('one whose writer is stuck between storing and sending goes out later, once', async () => {
  const own = await listenAs('owner');
  await ask('Fix login', 'Which port?');
  let answer;
  steward.runner.answers.summarize = () =>
    new Promise((resolve) => {
      answer = resolve;
    });
  const due = await dueSoon();
  const stuck = sweep(due);
  await until(() => answer);
  await sweep(due + 1000);
  expect(await own()).toEqual([]);
  await sweep(due + minutes(1));
  expect(await own()).toHaveLength(1);

  answer({ summary: 'Too late.' });
  await stuck;
  expect([(await own()).length, (await digest()).summary]).toEqual([1, null]);
});

test('a long list is cut, and says by how much', async () => {
  const own = await listenAs('owner');
  for (const batch of [0, 1]) {
    const runs = Array.from({ length: 16 }, (_, n) =>
      runOf(steward.project, `kind-${batch}-${n}`, { endedAt: Date.now(), exitCode: 0 }),
    );
    await steward.runner.report(...runs.map((run) => ({ type: 'run', run })));
  }
  await sweep(await dueSoon());
  const { done, more } = await digest();
  expect([done.length, more.done]).toEqual([30, 2]);
  expect((await own())[0].text).toContain('\nand 22 more\n');
});

test('the receipt clips stalls and lapses to its window, and shows a runner that has not reported', async () => {
  const own = await listenAs('owner');
  const { runner } = steward;
  const due = await dueSoon();
  const at = (minute) => due + minutes(minute);
  const card = await steward.startCard(steward.project);
  await runner.incident('escalated', escalate(incidentOf(card, { since: at(-3) }), 'quota', 'usage_limit'));
  const lapse = (cause, from, to) => ({ cause, from: at(from), to: at(to) });
  await runner.report({ type: 'lapse', lapse: lapse('tmux_silent', -2, -1) });
  // As after a sleep, the runner has more to tell when it is asked.
  runner.answers.catch_up = () => {
    setTimeout(() => runner.report({ type: 'lapse', lapse: lapse('asleep', -2, 30) }), 50);
    return { seq: runner.seq + 1 };
  };
  await sweep(due);
  expect((await digest()).receipt).toEqual({
    ...{ fixes: 0, stalledMinutes: 3, unwatchedMinutes: 2 },
    unwatched: [
      { runner: 'build-2', cause: 'asleep', minutes: 2 },
      { runner: 'build-2', cause: 'tmux_silent', minutes: 1 },
    ],
  });

  await runner.snapshot({ lapses: [lapse('not_running', 60, 70)] });
  await steward.disconnectRunner();
  await until(() => steward.prisma.contact.count({ where: { open: false } }));
  await sweep(at(24 * 60), { waitMs: 50 });
  expect((await own()).at(-1).text).toContain(
    'nobody was watching for 40 min (Steward was not running on build-2; build-2 was asleep) · build-2 has not reported for 24 h',
  );
});
