import { describeChange, seconds, statusOf, verbsFor } from '@steward/core';
import { expect, test } from 'vitest';
import { startOnGitHub } from './github.fixture.ts';

async function inReview(options) {
  const host = await startOnGitHub(options);
  await host.run();
  await host.finish('First go.');
  await host.look();
  return { ...host, pull: host.shop.pulls[0] };
}

test.each(['lost', 'hung'])(
  'an answer that is %s, and a restart, double neither the issue nor the pull request',
  async (fault) => {
    const { github, shop, parts, run, finish, look, restart, task } = await startOnGitHub();
    async function dieCreating(kind) {
      github.fail(new RegExp(`POST .*/${kind}$`), fault);
      const looking = look().catch(() => {});
      await expect.poll(() => shop[kind]).toHaveLength(1);
      parts.forges.stop();
      await looking;
      await restart();
    }
    await run();
    await dieCreating('issues');
    for (let count = 0; count < 120; count++) shop.addIssue('Newer, and a page deep');
    await finish();
    await dieCreating('pulls');
    await look();
    expect(task().forge).toMatchObject({ issue: { number: 1 }, pullRequest: { number: 122 }, problem: null });
    expect(github.requests.filter(({ line }) => line.startsWith('POST'))).toHaveLength(2);
    expect(shop.pulls[0].body).toContain('Closes #1');
  },
);

test('while GitHub is down the round ends as ever, the card says why, and it all catches up', async () => {
  const { github, shop, run, finish, look, task } = await startOnGitHub();
  const mend = github.fail(/./, { status: 502 }, Infinity);
  await run();
  await finish();
  await look();
  expect([statusOf(task()), task().forge.problem]).toEqual(['review', 'GitHub is failing, with status 502.']);
  const { revision } = task();
  await look();
  expect(task().revision).toBe(revision);
  mend();
  await look();
  expect([shop.issues.length, shop.pulls.length, task().forge.problem]).toEqual([1, 1, null]);
});

test.each([
  [429, () => ({ 'retry-after': '90' })],
  [403, () => ({ 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': String(Math.floor(Date.now() / 1000) + 90) })],
])('a limit with status %i is waited out in silence', async (status, headers) => {
  const { github, shop, run, look, task } = await startOnGitHub();
  await run();
  github.fail(/POST/, { status, headers: headers() });
  await look(0);
  const sent = github.requests.length;
  await look(seconds(70));
  expect([github.requests.length, task().forge.problem]).toEqual([sent, expect.stringContaining('limiting')]);
  await look(seconds(25));
  expect([shop.issues.length, task().forge.problem]).toEqual([1, null]);
});

test('an issue that fails holds up no pull request, which gains Closes later', async () => {
  const { github, shop, run, finish, look } = await startOnGitHub();
  github.fail(/POST .*issues/, { status: 500 });
  await run();
  await finish();
  await look();
  expect(shop.pulls[0].body).not.toContain('Closes');
  await look();
  expect(shop.pulls[0].body).toContain('Closes #2');
});

test('with issues switched off, none is owed', async () => {
  const { shop, run, look, task } = await startOnGitHub();
  shop.settings.hasIssues = false;
  await run();
  await look();
  expect(task().forge).toMatchObject({ issue: null, owesIssue: false, problem: null });
  expect(describeChange(task())).toContain('issues switched off');
});

test('what is still owed when the mode is switched off is dropped, with its problem', async () => {
  const { github, shop, settings, run, finish, look, task } = await startOnGitHub({ loggedIn: false });
  await run();
  await finish();
  await look();
  expect(task().forge.problem).toContain('no token');
  settings.publish = 'branch';
  await look();
  expect(task().forge.problem).toBeNull();
  github.logIn();
  await look();
  expect(shop.items).toEqual([]);
});

test('a proposal gets its issue only once it is confirmed', async () => {
  const { shop, run, command, look } = await startOnGitHub();
  await run({ verb: 'propose' });
  await look();
  expect(shop.issues).toEqual([]);
  await command({ verb: 'confirm' });
  await look();
  expect(shop.issues).toHaveLength(1);
});

test('somebody’s own pull request is the one, keeps their words, and follows each round and link', async () => {
  const { shop, run, finish, feedback, command, look, task } = await startOnGitHub();
  shop.addIssue('Linked');
  await run({ issue: { number: 1, title: 'Linked', url: `${shop.url}/issues/1` } });
  await finish('First go.');
  const pull = shop.addPull('Theirs', 'My own words.', task().branch);
  await look();
  expect(pull.body).toMatch(/^My own words\.[\s\S]*Closes #1[\s\S]*First go/);
  await feedback();
  await finish('Second go.');
  await command({ verb: 'link', issue: null });
  await look();
  expect(pull.body).toMatch(/^My own words\.[\s\S]*Second go/);
  expect(pull.body).not.toMatch(/Closes|First go/);
  expect([shop.items.length, pull.title]).toEqual([2, 'Theirs']);
});

test('in branch mode nothing is written to GitHub, even once the mode is on, until a person asks', async () => {
  const { shop, settings, command, look, task } = await inReview({ publish: 'branch' });
  settings.publish = 'pull_request';
  await look();
  expect(shop.items).toEqual([]);
  expect(await command({ verb: 'open_pull_request' })).toBeNull();
  await look(0);
  expect([shop.items.length, task().forge.pullRequest.state]).toEqual([1, 'open']);
  expect(await command({ verb: 'open_pull_request' })).toContain('cannot be given a pull request');
});

test('a look that finds nothing new is all 304s, and writes nothing', async () => {
  const { github, look, task } = await inReview();
  const [sent, { revision }] = [github.requests.length, task()];
  await look(seconds(6));
  expect(github.requests.slice(sent).map(({ status }) => status)).toEqual(Array(6).fill(304));
  expect(task().revision).toBe(revision);
});

test.each(['merge', 'squash', 'rebase'])('a %s makes the card done and closes its issue', async (how) => {
  const { shop, pull, look, task } = await inReview();
  shop.commit('main', 'other.txt', 'Meanwhile');
  shop.merge(pull, how);
  await look();
  expect([task().closed.as, task().forge.pullRequest.state, shop.issues[0].state]).toEqual([
    'merged',
    'merged',
    'closed',
  ]);
});

test('work that is pushed after the merge keeps the card in Review, until its own pull request merges', async () => {
  const { shop, pull, feedback, finish, command, look, task } = await inReview();
  await feedback();
  shop.merge(pull, 'merge');
  await look();
  expect(statusOf(task())).toBe('queued');
  await finish();
  await look();
  expect([statusOf(task()), shop.pulls.length]).toEqual(['review', 1]);
  await command({ verb: 'open_pull_request' });
  await look();
  shop.merge(shop.pulls[1], 'squash');
  await look();
  expect(statusOf(task())).toBe('done');
});

test('one that is closed says so, and stays closed through another round until a person reopens it', async () => {
  const { shop, pull, feedback, finish, command, look, task } = await inReview();
  shop.setState(pull, 'closed');
  await look();
  expect(describeChange(task())).toBe('Pull request #2 was closed without merging');
  await feedback();
  await finish();
  await look();
  expect([pull.state, verbsFor(task(), null).includes('open_pull_request')]).toEqual(['closed', true]);
  await command({ verb: 'open_pull_request' });
  await look();
  expect([shop.pulls.length, pull.state, task().forge.pullRequest.state]).toEqual([1, 'open', 'open']);
});

test('failed checks, a conflict and comments go back once, without strangers and chatter', async () => {
  const { shop, pull, ask, command, finish, look, task } = await inReview();
  shop.settings.isPrivate = false;
  const log = `${'2026-01-01T00:00:00.0Z noise\n'.repeat(9000)}Z expected 2, got 3\n##[error]exit 1\n${'clean-up\n'.repeat(9000)}`;
  const annotations = [{ path: 'cart.ts', start_line: 7, message: 'Wrong total' }];
  for (let count = 0; count < 110; count++) shop.check(pull, { name: `shard ${count}`, conclusion: 'success' });
  shop.check(pull, { name: 'test', conclusion: 'failure', log, annotations });
  shop.status(pull, { context: 'deploy', state: 'error', description: 'No room' });
  shop.commit('main', 'work.txt', 'Theirs');
  shop.comment(pull, 'Rename this', { path: 'work.txt', line: 1 });
  shop.comment(pull, '', { state: 'CHANGES_REQUESTED' });
  shop.comment(pull, 'Chatter: fine', { state: 'APPROVED' });
  shop.comment(pull, 'Chatter: coverage', { user: { login: 'coverage[bot]', type: 'Bot' } });
  shop.comment(pull, 'Chatter: a stranger', { author_association: 'NONE' });
  await look();
  const { checks, ...shown } = task().forge.pullRequest;
  expect([shown.conflict, shown.newComments, checks.length, checks[0].name]).toEqual([true, 2, 100, 'test']);

  const { findings } = await ask({ ask: 'findings', taskId: 't1' });
  for (const words of [
    'merge origin/main',
    '> cart.ts:7: Wrong total',
    'expected 2, got 3',
    '> No room',
    '"work.txt:1":\n> Rename this',
  ]) {
    expect(findings.text).toContain(words);
  }
  expect(findings.text).not.toMatch(/Chatter|clean-up|shard/);
  expect(await command({ verb: 'send_back', round: 1, ...findings })).toBeNull();
  await finish();
  expect(await command({ verb: 'send_back', round: 1, ...findings })).toContain('moved on');
  shop.comment(pull, 'One more');
  const again = (await ask({ ask: 'findings', taskId: 't1' })).findings.text;
  expect([again.includes('One more'), again.includes('Rename this'), again.includes('"test"')]).toEqual([
    true,
    false,
    false,
  ]);
});

test('checks that the token may not read are unknown, and another base is known not to close the issue', async () => {
  const { shop, look, task } = await inReview();
  Object.assign(shop.settings, { mayReadChecks: false, defaultBranch: 'trunk' });
  await look();
  expect(task().forge.pullRequest).toMatchObject({ checks: [{ state: 'unknown' }], againstDefault: false });
});
