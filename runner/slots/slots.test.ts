import { spawn } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { statusOf } from '@steward/core';
import { bash, fail, finish, hang, hold, say } from '@steward/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { allProcesses, fromPs } from '../host/processes.ts';
import { NUDGE } from '../rounds/lines.ts';
import { startHost } from '../runner.fixture.ts';
import { startByHand } from './slots.fixture.ts';

test('a slot in a worktree gets an incident and no key, and one outside any project is only suggested', async () => {
  const host = await startHost();
  const folder = join(host.sandbox.root, 'side branch');
  host.repository.git('worktree', 'add', '-b', 'side', folder);
  const other = host.sandbox.makeRepository('other');
  await host.stop();
  const stuck = await startByHand(host, 'stuck', [fail(500)], { folder });
  const outside = await startByHand(host, 'outside', [fail(500)], { folder: other.path });
  await expect.poll(stuck.screen).toContain('API Error');
  await host.start();

  await expect
    .poll(stuck.incidents)
    .toMatchObject([{ kind: 'api_error', status: 'escalated', taskId: null, atDiscovery: true, actions: [] }]);
  expect(stuck.slot()).toMatchObject({ folder, target: 'stuck:0.0', state: 'api_error' });
  expect((await host.control.ask({ ask: 'suggest' })).suggestions).toEqual([{ path: other.path, sessions: 1 }]);
  expect(await host.control.command(stuck.slot().id, { verb: 'continue', round: 0 })).toContain('never admitted');

  await host.stop();
  await host.start();
  stuck.tmux('send-keys', '-l', 'go on');
  await expect.poll(stuck.screen).toContain('go on');
  stuck.tmux('send-keys', 'Enter');
  await expect.poll(stuck.incidents).toMatchObject([{ status: 'resolved' }]);
  expect([stuck.talk.prompts.slice(1), outside.slot(), host.control.slots.size]).toEqual([['go on'], undefined, 1]);
});

test('a slot that is exited is simply over, and one that is killed at work is a death', async () => {
  const host = await startHost();
  const [exited, killed] = [
    await startByHand(host, 'exited', [say('All done.')]),
    await startByHand(host, 'killed', [hang()]),
  ];
  await exited.untilState('idle');
  await killed.untilState('working');
  exited.tmux('send-keys', '-l', '/exit');
  await expect.poll(exited.screen).toContain('/exit');
  exited.tmux('send-keys', 'Enter');
  process.kill(killed.pid, 'SIGKILL');
  await exited.untilState('session_ended');
  await expect.poll(killed.incidents).toMatchObject([{ kind: 'session_ended', status: 'escalated', actions: [] }]);
  expect(exited.incidents()).toEqual([]);
});

test('nobody is told of a slot while a person is typing in it', async () => {
  const host = await startHost();
  const error = hold(fail(500));
  const slot = await startByHand(host, 'typed', [error]);
  const person = spawn('tmux', ['-C', 'attach-session', '-t', '=typed'], {
    env: host.sandbox.env,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  onTestFinished(() => void person.kill());
  await expect.poll(() => slot.tmux('display-message', '-p', '#{session_attached}')).toBe('1\n');
  error.release();
  await expect.poll(slot.incidents).toMatchObject([{ kind: 'api_error', status: 'open' }]);
  person.stdin.end();
  await expect.poll(slot.incidents).toMatchObject([{ status: 'escalated', atDiscovery: false }]);
});

test('an adopted session is nudged in place, released unharmed, and adopting it again refills nothing', async () => {
  const host = await startHost({ settings: { slotPattern: 'min?' } });
  const slot = await startByHand(host, 'mine', [fail(500), fail(500)]);
  await slot.untilState('api_error');
  expect(await slot.adoptAs('a1')).toContain('orchestrator');
  host.control.set({ slotPattern: null });
  expect(await slot.adoptAs('a1')).toBeNull();
  expect(await slot.adoptAs('a2')).toContain('is card #1 already');
  await expect
    .poll(() => slot.incidents().at(-1))
    .toMatchObject({ taskId: 'a1', actions: [{ action: 'nudge', result: 'succeeded' }] });

  await host.control.command('a1', { verb: 'stop' });
  await expect.poll(() => slot.incidents().at(-1)).toMatchObject({ taskId: null, status: 'escalated' });
  expect(await host.control.command('a1', { verb: 'retry', round: 1 })).toContain('still running');
  await slot.adoptAs('a2');
  expect(host.control.tasks.get('a1').closed).toMatchObject({ note: 'Its session was adopted again, as #1.' });
  await expect.poll(() => slot.incidents().at(-1)).toMatchObject({ taskId: 'a2', status: 'open', actions: [] });
  expect([
    slot.talk.prompts.slice(1),
    process.kill(slot.pid, 0),
    slot.tmux('display-message', '-p', '#{buffer_name}'),
  ]).toEqual([[NUDGE], true, '\n']);
});

test('an adopted session that dies waits for a person to resume it, and its folder is never pushed or removed', async () => {
  const host = await startHost();
  const slot = await startByHand(host, 'mortal', [
    hang(),
    bash('git commit -q --allow-empty -m Work'),
    finish('Done.'),
  ]);
  await slot.untilState('working');
  await slot.adoptAs('a1');
  const task = () => host.control.tasks.get('a1');
  writeFileSync(join(host.repository.path, 'notes.txt'), 'mine');
  process.kill(slot.pid, 'SIGKILL');
  await expect.poll(() => statusOf(task())).toBe('blocked');
  expect(slot.incidents().at(-1)).toMatchObject({
    taskId: 'a1',
    kind: 'session_ended',
    status: 'escalated',
    actions: [],
  });

  const onRemote = host.repository.git('ls-remote', 'origin');
  expect(await host.control.command('a1', { verb: 'retry', round: 1 })).toBeNull();
  await expect.poll(() => statusOf(task())).toBe('review');
  expect(task().rounds[1].sessionId).toBe(task().rounds[0].sessionId);
  await host.control.command('a1', { verb: 'done', round: 2 });
  await host.stop();
  expect([host.repository.git('ls-remote', 'origin'), existsSync(join(host.repository.path, 'notes.txt'))]).toEqual([
    onRemote,
    true,
  ]);
  expect(task().worktree).toEqual({ state: 'adopted', path: host.repository.path });
});

test('ps, which is all that macOS has, gives the same tree as /proc', async () => {
  const own = (processes) => processes.find(({ pid }) => pid === process.pid).parent;
  const env = { PATH: process.env.PATH };
  expect([own(await fromPs(env)), own(await allProcesses(env))]).toEqual([process.ppid, process.ppid]);
});

test('a Codex session that was started by hand is a slot too, and can be adopted', async () => {
  const host = await startHost();
  const slot = await startByHand(host, 'other', [fail(500), say('Back.')], { agent: 'codex --no-daemon' });
  await expect.poll(slot.incidents).toMatchObject([{ agent: 'codex', kind: 'api_error', status: 'escalated' }]);
  await slot.adoptAs('a1');
  await expect.poll(() => slot.incidents().at(-1)).toMatchObject({ taskId: 'a1', status: 'resolved' });
  expect(slot.talk.prompts.slice(1)).toEqual([NUDGE]);
  await slot.untilState('idle');
});
