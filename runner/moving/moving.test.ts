import { appendFileSync, existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { statusOf } from '@steward/core';
import { ask, bash, finish, hang, hold, say, tool } from '@steward/testkit';
import { expect, test } from 'vitest';
import { startHost } from '../runner.fixture.ts';
import { placeOf } from './remote.ts';

const MOVE = { verb: 'move', from: 'laptop', to: 'build-2' };
const CONTRACT = 'version: 1\ngates: [{ name: painted, argv: [grep, -q, blue, colour] }]\n';

const setTaskRemote = ({ sandbox }, address) =>
  appendFileSync(join(sandbox.env.STEWARD_HOME, 'runner.yaml'), `    taskRemote: ${address}\n`);

function taskRemoteOf({ control }) {
  const events = control.wire.flatMap((json) => JSON.parse(json).entries ?? []).map(({ event }) => event);
  return events.findLast(({ type }) => type === 'checkout').checkout.taskRemote;
}

/** Two hosts that share nothing but the project's remote and the task remote. The first reaches that by a link. */
async function twoHosts(files = {}) {
  const [old, next] = await Promise.all([startHost({ repository: { files } }), startHost()]);
  const { git, remote } = old.repository;
  const [tasks, link] = [join(old.sandbox.root, 'tasks.git'), join(old.sandbox.root, 'link.git')];
  git('init', '--bare', tasks);
  next.repository.git('remote', 'set-url', 'origin', remote);
  symlinkSync(tasks, link);
  setTaskRemote(old, link);
  setTaskRemote(next, tasks);
  await expect.poll(() => Boolean(taskRemoteOf(old) && taskRemoteOf(next))).toBe(true);
  return {
    ...{ old, next },
    saved: (...args) => git('--git-dir', tasks, ...args),
    published: () => git('--git-dir', remote, 'for-each-ref', '--format=%(refname:short)').split('\n'),
    cutOff: () => rmSync(link),
    reconnect: () => symlinkSync(tasks, link),
  };
}

test('another runner continues the task of a dead one, which ends its round and keeps its worktree when it is back', async () => {
  const { old, next, saved, published } = await twoHosts({ 'loop-contract.yaml': CONTRACT });
  const card = await old.run(
    'Paint it',
    [
      ask('Which colour?'),
      say('Waiting.'),
      bash('echo red > colour && git add . && git commit -qm Undercoat'),
      finish('Painted.'),
      say('Handed in.'),
      bash('echo blue > colour && echo half > door && rm README.md'),
      tool('mcp__steward__revise_brief', { brief: 'The door is next.' }),
      ask('The door too?'),
    ],
    { brief: 'The whole shed.' },
  );
  await card.until('waiting');
  await old.control.command(card.id, { verb: 'answer', round: 1, question: 1, text: 'Blue' });
  await expect.poll(() => card.round().questions.length).toBe(2);
  await old.control.command(card.id, { verb: 'note', text: 'Mind the hinges' });
  await expect.poll(() => saved('show', 'refs/steward/work/t1:door')).toBe('half');
  await expect.poll(() => saved('show', 'refs/steward/tasks/t1:task.md')).toContain('Mind the hinges');
  await old.stop();

  const talk = next.model
    .conversation('Paint it')
    .script(bash('git status --short && git add . && git commit -qm Topcoat'), finish('Blue.'));
  expect(await next.control.command(card.id, MOVE, { id: 'move' })).toBeNull();
  await expect.poll(() => statusOf(next.control.tasks.get(card.id))).toBe('review');
  expect(talk.prompts[0]).toMatch(
    /The whole shed\..*The door is next\..*Which colour\?\nOwner answered:\nBlue.*The door too\?\nNobody has answered.*1 of its 8 tries.*failed: painted.*Mind the hinges/s,
  );
  expect(talk.toolResults[0].split('\n').map((line) => line.trim())).toEqual(['D README.md', 'M colour', '?? door']);
  const moved = next.control.tasks.get(card.id);
  expect(moved.proof).toMatchObject({ outcome: 'proven', iterations: 2 });
  expect(moved.loop.usedByRound.map(({ tokens }) => tokens > 0)).toEqual([true, true]);
  expect(old.repository.git('--git-dir', old.repository.remote, 'log', '--format=%s', moved.branch)).toBe(
    'Topcoat\nUndercoat\nStart',
  );
  expect(published()).toEqual(['main', moved.branch]);

  expect(await card.hasSession()).toBe(true);
  await old.start();
  await expect.poll(card.hasSession).toBe(false);
  expect(await old.control.command(card.id, { verb: 'retry', round: 1 })).toContain('has moved to build-2');
  expect([card.task().moves, readFileSync(join(card.task().worktree.path, 'door'), 'utf8')]).toEqual([[], 'half\n']);

  await next.control.ask({ ask: 'save_task', taskId: card.id });
  expect(await old.control.command(card.id, { verb: 'move', from: 'build-2', to: 'laptop' })).toBeNull();
  const { worktree, moves } = card.task();
  expect([statusOf(card.task()), moves.length]).toEqual(['review', 2]);
  expect(old.repository.git('-C', worktree.path, 'log', '-1', '--format=%s')).toBe('Topcoat');
  expect(old.repository.git('-C', join(worktree.path, '../t1'), 'status', '--short')).toContain('?? door');
});

test('publishing waits for the task remote, and a runner that was cut off from it never publishes what has moved', async () => {
  const { old, next, saved, published, cutOff, reconnect } = await twoHosts();
  const { git, path } = old.repository;
  git('commit', '--allow-empty', '-m', 'Second');
  git('push');
  git('fetch', '--depth=1');
  expect(existsSync(join(path, '.git/shallow'))).toBe(true);

  const handIn = hold(finish('Done.'));
  const card = await old.run('Race me', [
    bash('git commit -q --allow-empty -m Mine && touch loose'),
    bash('rm loose'),
    handIn,
  ]);
  await card.untilRequests(3);
  expect(await old.control.ask({ ask: 'save_task', taskId: card.id })).toEqual({ ask: 'save_task' });
  expect(saved('log', '--format=%s', 'refs/steward/work/t1^')).toBe('Mine\nSecond\nStart');

  cutOff();
  handIn.release();
  await expect.poll(() => taskRemoteOf(old).trouble?.problem).toContain('does not appear to be a git repository');
  await expect.poll(() => card.round().phase).toBe('verifying');
  expect(await old.control.command(card.id, { verb: 'edit', fields: { priority: 1 } })).toBeNull();

  next.model.conversation('Race me').script(hang());
  expect(await next.control.command('t2', MOVE)).toContain('It is not on the task remote');
  expect(await next.control.command(card.id, MOVE)).toBeNull();
  expect(await next.control.command(card.id, MOVE)).toBe('It is on build-2 already.');
  reconnect();
  await expect.poll(card.hasSession).toBe(false);
  await expect.poll(() => taskRemoteOf(old).trouble).toBeNull();
  expect(published()).toEqual(['main']);
  expect(saved('log', '--format=%s', 'refs/steward/tasks/t1')).toContain('Moved from laptop to build-2');
});

test('tasks never go to the project’s own remote, and finished work goes out once the task remote is mended', async () => {
  const host = await startHost();
  const { git } = host.repository;
  setTaskRemote(host, 'origin');
  const card = await host.run('Stay private', [bash('git commit -q --allow-empty -m Work'), finish('Done.')]);
  await expect.poll(() => taskRemoteOf(host)?.trouble?.holdsUp, { timeout: 60_000 }).toEqual([card.id]);
  expect(taskRemoteOf(host).trouble.problem).toContain('the project’s own remote');
  expect(git('ls-remote', '--refs', 'origin')).toMatch(/^\w+\trefs\/heads\/main$/);

  git('init', '--bare', '../tasks.git');
  const config = join(host.sandbox.env.STEWARD_HOME, 'runner.yaml');
  writeFileSync(config, readFileSync(config, 'utf8').replace('taskRemote: origin', 'taskRemote: ../tasks.git'));
  await card.until('review');
  expect(git('ls-remote', '../tasks.git')).toContain('refs/steward/tasks/t1');
});

test('an address is the same place however it is written', () => {
  const places = (...addresses) => new Set(addresses.map((address) => placeOf(address, '/code/shop')));
  const hosted = [
    'git@example.com:Acme/shop.git',
    'https://me:pw@example.com/acme/shop/',
    'ssh://git@example.com:22/acme/shop.git',
  ];
  expect(places(...hosted)).toEqual(new Set(['example.com/acme/shop']));
  expect(places('../shop.git', 'file:///code/shop.git', '/code/shop/.git')).toEqual(new Set(['/code/shop']));
  expect(places(hosted[0], 'git@example.com:acme/shop-tasks.git').size).toBe(2);
});
