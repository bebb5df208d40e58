/** The real runner, with tmux and Claude Code, and the real control plane, through a link that can be cut. */
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { attachArgv, startRunner } from '@steward/runner';
import { ask, bash, fail, finish, hold, makeSandbox, say, startFakeModel } from '@steward/testkit';
import { pino } from 'pino';
import { expect, onTestFinished, test } from 'vitest';
import { Journal } from '../../../runner/journal/journal.ts';
import { startBackend } from './backend.fixture.ts';
import { startSteward } from './steward.fixture.ts';

async function startCable(url) {
  const sockets = new Set();
  const cable = { whole: true };
  const server = createServer((near) => {
    if (!cable.whole) return near.destroy();
    const far = connect(Number(new URL(url).port), '127.0.0.1');
    for (const socket of [near, far]) sockets.add(socket.on('error', () => {}));
    near.pipe(far).pipe(near);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  cable.url = `http://127.0.0.1:${server.address().port}`;
  cable.cut = () => {
    cable.whole = false;
    for (const socket of sockets) socket.destroy();
  };
  cable.close = () => server.close();
  return cable;
}

test('cut off, a runner heals and reports in order; only what still waits is told, and once', async () => {
  const [database, model] = [await startBackend(), await startFakeModel()];
  const steward = await startSteward(database.url, { redisUrl: database.redisUrl });
  const { owner } = steward;
  const [cable, sandbox] = [await startCable(steward.url), makeSandbox({ modelUrl: model.url })];
  const { env } = sandbox;
  const options = { home: env.STEWARD_HOME, url: cable.url, token: steward.runnerToken, env };
  const start = () => startRunner({ ...options, log: pino({ level: 'silent' }) });
  let runner = await start();
  onTestFinished(async () => {
    await runner.stop();
    cable.close();
    sandbox.remove();
    await Promise.all([model.close(), steward.stop()]);
    await database.stop();
  });
  await expect.poll(() => steward.control.links.size).toBe(1);
  const project = await owner.projects.add({ path: sandbox.makeRepository('shop').path });

  const first = hold(fail(500));
  const commit = bash('git commit -q --allow-empty -m Work');
  const talk = model.conversation('Fix login');
  talk.script(first, fail(401), ask('Which port?'), say('Waiting.'), commit, finish('Done.'));
  const asked = hold(ask('Which index?'));
  const next = model.conversation('Add search').script(asked, say('Waiting.'));
  const card = await owner.tasks.create({ project: project.id, title: 'Fix login', brief: 'It hangs.' });
  await owner.tasks.create({ project: project.id, title: 'Add search', brief: 'Soon.' });
  await expect.poll(() => [talk.requests.length, next.requests.length]).toEqual([1, 1]);

  const journalPath = join(env.STEWARD_HOME, 'runner/journal.jsonl');
  const journal = () => readFileSync(journalPath, 'utf8');
  async function type(words) {
    const [program, ...attach] = await attachArgv(env.STEWARD_HOME, card.id, env);
    const tmux = (command, ...args) =>
      execFileSync(program, [...attach.slice(0, -3), command, '-t', attach.at(-1), ...args], { env }).toString();
    tmux('send-keys', '-l', words);
    await expect.poll(() => tmux('capture-pane', '-p')).toContain(words);
    tmux('send-keys', 'Enter');
  }

  cable.cut();
  await expect.poll(() => steward.control.links.size).toBe(0);
  first.release();
  asked.release();
  await expect.poll(journal).toMatch(/"change":"escalated".*"login_needed"/);
  await type('I have logged in');
  await expect.poll(() => talk.requests.length).toBe(4);
  await expect.poll(journal).toContain('Which port?');
  // A long night lies between the question and its answer, so that they are reported batches apart.
  await runner.stop();
  const lapses = Array.from({ length: 40 }, (_, from) => ({ type: 'lapse', lapse: { cause: 'asleep', from, to: 99 } }));
  new Journal(journalPath).append(...lapses);
  runner = await start();
  await type('Use port 8080');
  await expect.poll(journal).toContain('"kind":"finished"');

  cable.whole = true;
  await expect.poll(async () => (await owner.tasks.get({ id: card.id })).status).toBe('review');
  expect(await steward.notificationsOf(project)).toEqual(['Add search · question on build-2 · Which index?']);
  const events = (await steward.activityOf(project, { taskId: card.id })).map((line) => line.split(':')[0]);
  // The tool's call and the screen race to say that the work has moved.
  const story = events.slice(events.indexOf('opened')).filter((event) => event !== 'resolved');
  expect(story).toEqual(['opened', 'action_taken', 'needs_you', 'asked', 'answered', 'finished']);
  expect(await owner.incidents.list({ all: true })).toMatchObject([
    { status: 'resolved', reason: 'login_needed', actions: [{ action: 'nudge', result: 'succeeded' }] },
  ]);
});
