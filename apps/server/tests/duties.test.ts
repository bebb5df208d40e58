import { hours } from '@steward/core';
import { expect, test } from 'vitest';
import { answerCommand } from '../../../packages/control/chat/commands.ts';
import { digestMessage } from '../../../packages/control/digest/message.ts';
import { plainText } from '../../../packages/control/notify/message.ts';
import { lines } from './digest.fixture.ts';
import { shareOutbox } from './outbox.fixture.ts';
import { escalate, incidentOf, probeOf, resolve, runOf } from './runner.fixture.ts';
import { refusalOf } from './steward.fixture.ts';

const { steward, idle, linked } = shareOutbox();

const listed = (project) => steward.owner.duties.list({ project: project.name });
const down = (at = Date.now()) => ({ last: { at, failure: 'it exited with 7' }, failing: { since: at, count: 3 } });
const incidentAbout = ({ id, projectId }) =>
  incidentOf(
    { id, projectId },
    { taskId: null, round: null, agent: null, dutyId: id, kind: 'probe', reason: 'probe_failing' },
  );

async function activityOf(project) {
  const { entries } = await steward.owner.activity.list({ project: project.name });
  return entries
    .filter(({ session }) => session)
    .map(({ session, text, by }) => [session.name, text, by])
    .reverse();
}

test('a probe that is down shows in the list and in Activity, and a person is told once', async () => {
  const { runner, project } = steward;
  const { chat } = await linked('operator');
  const probe = await runner.duty(probeOf(project, 'site', down()));
  const incident = await runner.incident('escalated', escalate(incidentAbout(probe), 'probe', 'probe_failing'));
  expect(await listed(project)).toMatchObject([
    {
      chip: { text: 'Failing · needs you', tone: 'needs_you' },
      purpose: 'Runs curl every 5 min',
      line: 'Failed 3 times in a row: it exited with 7',
      incident: { dutyId: probe.id, subject: 'Probe site' },
    },
  ]);
  await idle();
  expect(chat.messages.map(({ text }) => text).join()).toMatch(/Probe site · failing on \S+ · its check keeps failing/);

  // A proposed repair is a card, which asks for itself.
  const repairs = [{ taskId: 'repair', at: Date.now(), stretch: probe.failing.since, proposed: 'repair_failed' }];
  await runner.duty({ ...probe, repairs });
  await runner.incident('escalated', escalate(incident, 'probe', 'repair_failed'));
  await idle();
  expect(chat.messages).toHaveLength(1);

  await runner.duty({ ...probe, repairs, last: { at: Date.now(), failure: null }, failing: null });
  await runner.incident('resolved', { ...resolve(incident), resolution: 'recovered' });
  expect(await listed(project)).toMatchObject([{ chip: { text: 'Passing' }, line: null, incident: null }]);
  expect((await activityOf(project)).map(([, text]) => text)).toEqual([
    'Needs you: failing · its check keeps failing',
    'Proposed a repair, which waits for a person',
    'Needs you: failing · two repairs have failed',
    'Resolved: failing · it has recovered',
  ]);
});

test('Run now finds a duty by its name, and says what to choose from', async () => {
  const project = await steward.addProject();
  const run = (name, more) => steward.owner.duties.run({ project: project.name, name, ...more });
  expect(await refusalOf(run('site'))).toContain('set up in runner.yaml');
  await steward.runner.duty(probeOf(project, 'site'));
  expect(await refusalOf(run('sight'))).toContain('Choose one of: site.');
  expect(await refusalOf(run('site', { kind: 'rhythm' }))).toContain('has no rhythm called site');
  const { line } = await run('site');
  expect(await activityOf(project)).toEqual([['Probe site', `Run now · ${line}`, /^As (.+) wishes/.exec(line)[1]]]);

  await steward.owner.projects.pause({ project: project.name });
  expect((await listed(project))[0].chip.text).toBe('Paused');
});

test('a duty is its own runner’s to change, and leaves with runner.yaml or a snapshot', async () => {
  const project = await steward.addProject();
  const [kept, removed, missed] = ['a', 'b', 'c'].map((name) => probeOf(project, name));
  for (const probe of [kept, removed, missed]) await steward.runner.duty(probe);
  const other = await steward.addRunner('neighbour', project);
  await other.report({ type: 'duty', duty: { ...kept, ...down() } }, { type: 'duty_removed', dutyId: missed.id });
  await other.incident('escalated', escalate(incidentAbout(kept), 'probe', 'probe_failing'));
  await other.snapshot({ duties: [] });

  await steward.runner.report({ type: 'duty_removed', dutyId: removed.id });
  const names = async () => (await listed(project)).map(({ name, chip }) => `${name} ${chip.text}`);
  expect(await names()).toEqual(['a Not checked yet', 'c Not checked yet']);
  await steward.runner.snapshot({ duties: [kept] });
  expect(await names()).toEqual(['a Not checked yet']);
});

test('trouble with a duty needs a person once, leads to its page, is in the digest, and is no session’s stall', async () => {
  const { runner, owner } = steward;
  const project = await steward.addProject();
  const mine = { project: project.name };
  const digest = () => owner.digests.get({ ...mine, preview: true });
  const needs = async () => (await owner.inbox()).needsYou.filter((item) => item.project.id === project.id);
  const counted = async () => (await owner.projects.get(mine)).needsYou;
  expect(await digest()).not.toHaveProperty('standing');

  const since = Date.now() - hours(2);
  await steward.prisma.project.update({ where: { id: project.id }, data: { createdAt: new Date(since) } });
  await runner.duty(probeOf(project, 'backup', { last: { at: since, failure: null } }));
  const probe = await runner.duty(probeOf(project, 'site', down(since)));
  const opened = { ...escalate(incidentAbout(probe), 'probe', 'probe_failing'), openedAt: since, since };
  const incident = await runner.incident('escalated', opened);
  const path = `/p/${project.name}/standing?duty=${probe.id}`;
  expect([await needs(), await counted()]).toMatchObject([[{ type: 'duty', incident: { subject: 'Probe site' } }], 1]);
  expect((await owner.notifications.list({})).entries[0].path).toBe(path);
  const status = await answerCommand(steward.control, await owner.me.get(), {
    text: `/status ${project.name}`,
    projectIds: null,
  });
  expect(status[1][0]).toEqual({ text: 'Probe site', href: steward.control.origin + path });
  expect(await owner.sessions.list(mine)).toEqual([]);
  expect(await owner.night({ ...mine, period: 'day' })).toMatchObject({ lost: [], healedShare: null });
  expect(await digest()).toMatchObject({
    receipt: { stalledMinutes: 0 },
    stuck: [],
    waiting: [{ dutyId: probe.id, sessionId: null }],
  });

  const repairs = [{ taskId: 'repair', at: Date.now(), stretch: since, proposed: 'repair_failed' }];
  await runner.duty({ ...probe, repairs });
  await runner.incident('escalated', escalate(incident, 'probe', 'repair_failed'));
  const proposed = await digest();
  expect([await needs(), await counted(), lines(proposed.waiting)]).toEqual([[], 0, []]);
  expect(plainText(digestMessage([proposed], '', 'UTC').lines)).toContain(
    [
      'Standing work',
      '• Probe site · Failing · needs you · Failed 3 times in a row: it exited with 7 · Proposed a repair, which waits for a person',
      '• The rest · probe backup passing',
    ].join('\n'),
  );

  await runner.incident('resolved', { ...resolve(incident), resolution: 'unconfigured' });
  await runner.report({ type: 'duty_removed', dutyId: probe.id });
  const { entries } = await owner.activity.list({ ...mine, type: 'steward' });
  expect(new Set(entries.map(({ dutyId }) => dutyId))).toEqual(new Set([probe.id]));
});

test('in a world, a conversation’s turns are one line of the digest, and only one that failed is on Fleet', async () => {
  const { runner, owner } = steward;
  const project = await steward.addProject();
  const mine = { project: project.name };
  const times = { startedAt: Date.now() - 5000, endedAt: Date.now() };
  for (const exitCode of [0, 0, 1])
    await runner.report({ type: 'run', run: runOf(project, 'conversation', { ...times, exitCode }) });
  const shown = async () => [await owner.sessions.list(mine), (await owner.night({ ...mine, period: 'day' })).rows];
  expect((await shown()).map(({ length }) => length)).toEqual([3, 3]);

  const empty = { commit: null, edited: null, hasDesk: false, kept: [] };
  await runner.duty({ id: `world-${project.id}`, projectId: project.id, kind: 'world', name: 'world', ...empty });
  expect(await shown()).toMatchObject([[{ run: { exitCode: 1 } }], []]);
  expect(lines((await owner.digests.get({ ...mine, preview: true })).done)).toEqual([
    'conversation: 2 runs ended well',
  ]);
});
