import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { statusOf } from '@steward/core';
import { bash, finish, hang, hold, say } from '@steward/testkit';
import { expect, test } from 'vitest';
import { startRunHost } from '../../apps/cli/job/run.fixture.ts';

const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));

test('cut off, a spent budget refuses a run and withholds a resume, which a raised one then makes', async () => {
  const host = await startRunHost({ settings: { budgetTokens: 4000 } });
  const { control } = host;
  const first = hold(bash('true'));
  const card = await host.run('Fix login', [first, hang(), finish('Fixed.')]);
  await card.untilRequests(1);
  control.reachable = false;
  control.socket.terminate();
  first.release();
  await card.untilRequests(2);
  await card.kill();

  const refused = { exitCode: 75, stdout: '', stderr: expect.stringContaining('the daily budget is spent') };
  await expect.poll(() => host.job('plan', ['echo', 'started'])).toMatchObject(refused);
  await host.stop();
  await host.start();
  expect(await host.job('plan', ['echo', 'started'])).toMatchObject(refused);

  control.reachable = true;
  await expect.poll(card.incidents).toMatchObject([{ kind: 'session_ended', reason: 'budget_spent', actions: [] }]);
  expect([statusOf(card.task()), card.talk.requests.length, host.runOf('plan')]).toEqual(['running', 2, undefined]);
  control.set({ budgetTokens: null, paused: true });
  await card.until('review');
  expect(card.incidents()).toMatchObject([{ actions: [{ action: 'resume', attempt: 1 }] }]);
  expect(await host.job('plan', ['true'])).toMatchObject({ exitCode: 75, stderr: expect.stringContaining('paused') });
});

test('a run in a pane is no slot as well, and says that a subscription paid for it', async () => {
  const host = await startRunHost({ subscription: true });
  const answer = hold(say('Done.'));
  const talks = ['In a run', 'By hand'].map((prompt) => host.model.conversation(prompt).script(answer));
  const start = (name, ...argv) =>
    execFileSync('tmux', ['new-session', '-d', '-s', name, '-c', host.repository.path, ...argv], {
      env: host.sandbox.env,
    });
  start('wrapped', process.execPath, CLI, 'run', '--kind', 'plan', '--', 'claude', 'In a run');
  await expect.poll(() => talks[0].requests.length).toBe(1);
  start('plain', 'claude', 'By hand');
  const slots = () => [...host.control.slots.values()].map(({ session }) => session);
  await expect.poll(slots).toContain('plain');
  answer.release();
  const { id } = await host.ended('plan');
  expect([slots(), host.outputTokensOf('plan')]).toEqual([['plain'], 50]);
  expect(host.control.wire.join()).toMatch(new RegExp(`"subjectId":"${id}"[^\\]]*"subscription":true`));
});
