import { expect, test } from 'vitest';
import { digestTools, lines } from './digest.fixture.ts';
import { endedRound, revise, until } from './runner.fixture.ts';
import { refusalOf, shareSteward } from './steward.fixture.ts';

const steward = shareSteward();
const { digest, set, sweep, dueSoon, ask, listenAs } = digestTools(steward);
const away = (on) => steward.owner.away.set({ on });
const told = (checks) => checks.map(({ ok, name, text }) => `${ok ? 'ok' : 'FAIL'} ${name}: ${text}`);

async function finish(title) {
  const card = await steward.startCard(steward.project, title);
  await steward.runner.task(revise(card, 'finished', { rounds: [endedRound('finished')] }));
}

test('coming back makes one digest of exactly that time, for that person alone', async () => {
  const [own, group] = [await listenAs('owner'), await listenAs('project')];
  const other = await steward.addMember(steward.project, 'administrator');
  steward.runner.answers.summarize = () => ({ summary: 'One card finished.' });
  await finish('Before');
  const { awaySince } = await away(true);
  await finish('Meanwhile');
  expect((await away(true)).awaySince).toBe(awaySince);
  expect((await other.api.me.get()).awaySince).toBeNull();

  const before = Date.now();
  const [made, ...doubles] = (await Promise.all([away(false), away(false)])).flatMap(({ digests }) => digests);
  expect([made, doubles]).toMatchObject([{ kind: 'away', from: awaySince, summary: 'One card finished.' }, []]);
  expect(Date.parse(made.to)).toBeGreaterThanOrEqual(before);
  expect(lines(made.done)).toEqual([expect.stringMatching(/^Meanwhile: Finished/)]);
  expect(await digest()).toEqual(made);
  expect([await own(), await group()]).toMatchObject([[{ text: expect.stringMatching(/^While you were away/) }], []]);
  expect(await refusalOf(other.api.digests.open({ id: made.id }))).toMatch(/^404/);
  expect(await away(false)).toEqual({ awaySince: null, checks: [], digests: [] });

  await sweep(await dueSoon());
  expect((await digest()).done.map(({ title }) => title)).toEqual(['Before', 'Meanwhile']);
});

test('the bedtime check asks the runner only about the agents in use', async () => {
  const asked = [];
  steward.runner.answers.check_up = ({ agents }) =>
    asked.push(agents) && { checks: [{ name: 'Disk', ok: true, text: 'Roomy.' }] };
  const { checks } = await away(true);
  expect(checks.filter(({ ok }) => !ok)).toEqual([]);
  expect(told(checks)).toEqual(
    expect.arrayContaining(['ok Runner build-2: Connected.', 'ok Disk: Roomy.', 'ok Waiting on you: Nothing.']),
  );

  await steward.owner.tasks.create({ project: steward.project.id, title: 'Idea', agent: 'glm', draft: true });
  await steward.owner.tasks.create({ project: steward.project.id, title: 'Port', agent: 'codex' });
  await steward.owner.away.check();
  expect(asked).toEqual([['claude'], ['claude', 'codex']]);
  await away(false);
});

test('what would spoil the night fails it, each with its next step, and away mode goes on all the same', async () => {
  await ask('Fix login', 'Which port?');
  await set({ paused: true, publish: 'pull_request' });
  await listenAs('owner');
  await steward.prisma.channel.updateMany({
    data: { problem: 'You blocked the bot. Unblock it.', failingSince: new Date() },
  });
  await steward.disconnectRunner();
  await until(() => steward.prisma.contact.count({ where: { open: false } }));

  const { checks, awaySince } = await away(true);
  expect(told(checks.filter(({ ok }) => !ok))).toEqual([
    expect.stringMatching(/^FAIL Runner build-2: Disconnected for .* Start Steward on it\.$/),
    expect.stringMatching(/^FAIL Project app\d+: Paused.*`steward resume`/),
    'FAIL Telegram channel-0: You blocked the bot. Unblock it.',
    expect.stringMatching(/^FAIL GitHub for app\d+: .*GitHub/),
    'FAIL Waiting on you: #1 Fix login. Open Needs you before you go.',
  ]);
  const [made] = (await away(false)).digests;
  expect(made).toMatchObject({ from: awaySince, summary: null, receipt: { unwatched: [{ cause: 'unreported' }] } });
});
