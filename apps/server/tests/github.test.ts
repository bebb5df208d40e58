/** The real runner behind the real server. The project is paused, so no agent starts. */
import { makeSandbox, startFakeGitHub } from '@steward/testkit';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { answerCommand } from '../../../packages/control/chat/commands.ts';
import { startRunner } from '../../../runner/index.ts';
import { startBackend } from './backend.fixture.ts';
import { until } from './runner.fixture.ts';
import { refusalOf, startSteward } from './steward.fixture.ts';

let [database, steward, sandbox, github, runner, shop, owner] = [];
const project = 'shop';
const draft = () => owner.tasks.create({ project, title: 'Fix login', draft: true });

beforeAll(async () => {
  database = await startBackend();
  steward = await startSteward(database.url, { redisUrl: database.redisUrl });
  ({ owner } = steward);
  sandbox = makeSandbox({ modelUrl: 'http://127.0.0.1:1' });
  github = await startFakeGitHub(sandbox);
  const { env } = sandbox;
  runner = await startRunner({
    home: env.STEWARD_HOME,
    url: steward.url,
    token: steward.runnerToken,
    env,
    log: steward.log,
  });
  await until(() => steward.control.links.size > 0);
  const repository = sandbox.makeRepository(project);
  shop = github.host(repository);
  github.logIn();
  await owner.projects.add({ path: repository.path, publish: 'pull_request' });
  await owner.projects.pause({ project });
  repository.git('push', 'origin', 'main:theirs');
  shop.commit('theirs', 'a.txt', 'a');
  shop.addIssue('Closed', '', { state: 'closed' });
  shop.addPull('A pull request', '', 'theirs');
  shop.addIssue('Moved', '', { fate: 'transferred' });
  shop.addIssue('Gone', '', { fate: 'deleted' });
});

afterAll(async () => {
  await runner.stop();
  await steward.stop();
  await Promise.all([database.stop(), github.close()]);
  sandbox.remove();
});

test.each([
  [1, '#1 is closed'],
  ['#2', '#2 is a pull request'],
  ['https://github.com/acme/shop/pull/2', '#2 is a pull request'],
  ['3', '#3 was transferred'],
  ['4', '#4 was deleted'],
  ['999', 'There is no issue #999 in acme/shop'],
  ['https://github.com/acme/other/issues/1', 'That issue is in another repository'],
  ['twelve', 'That is not an issue'],
  ['1'.repeat(301), 'issue is longer than 300 characters'],
])('reference %# is refused with its reason, and leaves no link and no card', async (issue, why) => {
  const { id } = await draft();
  const cards = await owner.tasks.list({ project });
  expect(await refusalOf(owner.issues.link({ id, issue }))).toContain(`400 ${why}`);
  expect(await refusalOf(owner.tasks.create({ project, issue }))).toContain(`400 ${why}`);
  expect(await owner.tasks.list({ project })).toEqual(cards);
});

test('Run creates an issue unless one is linked, and none after an admitted card is unlinked', async () => {
  const { number } = shop.addIssue('Login hangs');
  const [linked, unlinked] = [await draft(), await draft()];
  for (const { id } of [linked, unlinked]) await owner.issues.link({ id, issue: `#${number}` });
  expect((await owner.issues.unlink(unlinked)).issue).toBeNull();
  expect((await owner.tasks.run(linked)).issue).toEqual({
    number,
    title: 'Login hangs',
    url: `${shop.url}/issues/${number}`,
  });
  expect((await owner.issues.unlink(linked)).issue).toBeNull();
  await owner.tasks.run(unlinked);
  await expect.poll(async () => (await owner.tasks.get(unlinked)).issue?.number).toBe(number + 1);
  expect([shop.items.length, (await owner.tasks.get(linked)).forge.creatingIssue]).toEqual([number + 1, false]);
  expect(await steward.activityOf({ id: project }, { taskId: linked.id })).toEqual([
    'created: Created',
    `issue_linked: Linked to issue #${number}`,
    'admitted: Queued to run',
    'issue_unlinked: Unlinked from its issue',
  ]);
});

test('a card from an issue takes what was left out, cut to what a card can hold', async () => {
  const { number: issue } = shop.addIssue(`${'t'.repeat(199)}😀`, `a\0b\r\n${'c'.repeat(60_000)}`);
  const card = await owner.tasks.create({ project, issue });
  expect([card.title, card.brief.slice(0, 4), card.issue.number]).toEqual(['t'.repeat(199), 'ab\nc', issue]);
  expect((await owner.tasks.create({ project, issue, title: 'Mine', draft: true })).title).toBe('Mine');
});

test('a card with no pull request has nothing to open or send back', async () => {
  const card = await draft();
  expect(await refusalOf(owner.pullRequests.open(card))).toBe(
    '409 This card is a draft, so it cannot be given a pull request.',
  );
  await owner.tasks.run(card);
  await owner.tasks.stop(card);
  expect(await refusalOf(owner.pullRequests.sendBack(card))).toContain('409 This card has no open pull request');
});

test('a project that is not on GitHub is told so, at set-up and on linking', async () => {
  const { path } = sandbox.makeRepository('plain');
  expect(await refusalOf(owner.projects.add({ path, publish: 'pull_request' }))).toContain('not on GitHub');
  await owner.projects.add({ path });
  expect(await refusalOf(owner.issues.find({ project: 'plain', issue: 1 }))).toContain('not on GitHub');
});

test('the token is in no log, row or answer', async () => {
  const { prisma, logged } = steward;
  const seen = [logged, await prisma.card.findMany(), await prisma.checkout.findMany(), await owner.projects.list()];
  expect(github.requests.at(-1).authorization).toContain(github.token);
  expect(JSON.stringify(seen)).not.toContain(github.token);
});

test('/task show names a card’s issue', async () => {
  const { number } = shop.addIssue('Shown in the chat');
  const { id } = await owner.tasks.create({ project, issue: number, draft: true });
  const lines = await answerCommand(steward.control, await owner.me.get(), {
    text: `/task show ${id}`,
    projectIds: null,
  });
  expect(lines).toContainEqual([{ text: `Issue #${number}`, href: expect.stringContaining(`/issues/${number}`) }]);
});
