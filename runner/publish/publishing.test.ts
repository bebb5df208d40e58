import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bash, finish, hold, say } from '@steward/testkit';
import { expect, test } from 'vitest';
import { startHost } from '../runner.fixture.ts';

const commit = (message) => bash(`date +%N >> work.txt && git add . && git commit -q -m '${message}'`);
const ATTRIBUTED = commit('Work\n\nCo-Authored-By: Claude <noreply@anthropic.com>');
const PUSH = bash('git push origin HEAD');

const onRemote = ({ repository }, card) => repository.git('ls-remote', 'origin', card.task().branch).split('\t')[0];

test('the agent’s own push is held until it is rewritten, and the repository’s own hooks still run', async () => {
  const host = await startHost();
  const [hooks, calls] = [join(host.sandbox.root, 'own hooks'), join(host.sandbox.root, 'calls')];
  mkdirSync(hooks);
  writeFileSync(join(hooks, 'commit-msg'), `#!/bin/sh\necho commit-msg >> ${calls}\n`, { mode: 0o755 });
  writeFileSync(join(hooks, 'pre-push'), `#!/bin/sh\necho pre-push $1 $(wc -l) >> ${calls}\n`, { mode: 0o755 });
  host.repository.git('config', 'core.hooksPath', hooks);

  const rewrite = hold(bash('git commit -q --amend -m Work'));
  const card = await host.run('Push it', [ATTRIBUTED, PUSH, rewrite, PUSH, say('Pushed.')]);
  await expect.poll(() => card.talk.toolResults[1]).toContain('Steward held the push');
  expect(onRemote(host, card)).toBe('');
  rewrite.release();
  await card.untilShown('Pushed.');
  expect(host.repository.git('log', '-1', '--format=%B', onRemote(host, card))).toBe('Work');
  expect(readFileSync(calls, 'utf8')).toBe('commit-msg\ncommit-msg\npre-push origin 1\n');
  await expect
    .poll(card.incidents)
    .toMatchObject([{ kind: 'trailer', status: 'resolved', escalatedAt: null, actions: [{ action: 'hold_push' }] }]);
  expect(JSON.stringify(card.talk.requests[0])).not.toContain('Co-Authored-By: Claude');
});

test.each([
  ['ignores it', []],
  ['finishes with the same commits', [finish('Again.')]],
])('an agent that %s is asked once, and then a person is told', async (_, nextTurn) => {
  const host = await startHost();
  const card = await host.run('Be stubborn', [ATTRIBUTED, finish('Done.'), say('Bye.'), ...nextTurn, say('No.')]);
  await card.untilShown('No.');
  await expect.poll(card.incidents).toMatchObject([{ kind: 'trailer', status: 'escalated', reason: 'not_rewritten' }]);
  await expect.poll(() => card.round().phase).toBe('working');
  expect([card.talk.prompts.length, onRemote(host, card)]).toEqual([2, '']);
});

test('a commit that got past the hook is held at finish, and its rewrite replaces it on the remote', async () => {
  const host = await startHost();
  const steps = [
    ATTRIBUTED,
    bash('git push --no-verify origin HEAD'),
    finish('Done.'),
    say('Bye.'),
    bash('git commit -q --amend -m Work'),
    finish('Again.'),
  ];
  const card = await host.run('Skip the hook', steps);
  await card.until('review');
  expect(host.repository.git('log', '-1', '--format=%B', onRemote(host, card))).toBe('Work');
});

test('with holding off, the push goes out and a person is told', async () => {
  const host = await startHost({ settings: { holdPushes: false } });
  const card = await host.run('Let it go', [ATTRIBUTED, finish('Done.')]);
  await card.until('review');
  await expect.poll(card.hasSession).toBe(false);
  expect(onRemote(host, card)).toBe(card.round().candidate.commit);
  expect(host.repository.git('rev-parse', `origin/${card.task().branch}`)).toBe(onRemote(host, card));
  expect(card.incidents()).toMatchObject([{ kind: 'trailer', status: 'escalated', reason: 'action_off', actions: [] }]);
  expect(JSON.stringify(card.talk.requests[0])).toContain('Co-Authored-By: Claude');
});

test('somebody else’s commit on the branch is never overwritten', async () => {
  const host = await startHost();
  const handIn = hold(finish('Done.'));
  const card = await host.run('Share a branch', [commit('Mine'), handIn]);
  host.repository.git('commit', '--allow-empty', '-m', 'Theirs');
  host.repository.git('push', 'origin', `HEAD:refs/heads/${card.task().branch}`);
  handIn.release();
  await card.until('blocked');
  expect(card.round().ending.failure).toMatchObject({
    cause: 'push_failed',
    detail: expect.stringContaining('worktree lacks'),
  });
  expect(onRemote(host, card)).toBe(host.repository.git('rev-parse', 'HEAD'));
});

test.each([
  ['an unpushed commit', [commit('Only here'), say('Over.')], 'kept'],
  ['an untracked file', [bash('echo a > notes.txt'), say('Over.')], 'kept'],
  ['only ignored files', [bash('echo a > build.log'), say('Over.')], 'removed'],
  ['only pushed commits', [commit('Safe'), PUSH, say('Over.')], 'removed'],
])('the worktree of a cancelled task with %s is', async (_, steps, state) => {
  const host = await startHost({ repository: { files: { '.gitignore': '*.log\n' } } });
  host.repository.git('config', 'status.showUntrackedFiles', 'no');
  const card = await host.run('Give up', steps);
  await card.untilShown('Over.');
  await host.control.command(card.id, { verb: 'cancel' });
  await expect.poll(() => card.task().worktree.state).toBe(state);
  expect([existsSync(card.task().worktree.path), await card.hasSession()]).toEqual([state === 'kept', false]);
});
