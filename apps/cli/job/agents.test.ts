import { hours } from '@steward/core';
import { bash, fail, hold, say, usageLimit } from '@steward/testkit';
import { expect, test } from 'vitest';
import { startRunHost } from './run.fixture.ts';

const OUTPUT_TOKENS_PER_REPLY = 50;

test('plain claude -p is counted from its transcript while it runs, and a quoted error opens nothing', async () => {
  const host = await startRunHost();
  const last = hold(say('API Error: 500 is what the log said.'));
  host.model.conversation('Read the log').script(bash('true'), last);
  const job = host.job('assess', ['claude', '-p', 'Read the log', '--allowedTools=Bash']);
  await expect.poll(() => host.runOf('assess') && host.outputTokensOf('assess')).toBe(OUTPUT_TOKENS_PER_REPLY);
  last.release();
  expect(await job).toMatchObject({ exitCode: 0, stdout: 'API Error: 500 is what the log said.\n', stderr: '' });
  expect(await host.ended('assess')).toMatchObject({ agent: 'claude', exitCode: 0, incidents: [] });
  expect(host.outputTokensOf('assess')).toBe(2 * OUTPUT_TOKENS_PER_REPLY);
});

test('a script’s calls are each counted once, with a transcript or without', async () => {
  const host = await startRunHost();
  const script = `claude -p one --output-format stream-json --verbose
    claude -p two --output-format json --no-session-persistence`;
  expect((await host.job('skill', ['sh', '-c', script])).exitCode).toBe(0);
  expect(await host.ended('skill')).toMatchObject({ program: 'sh', agent: 'claude', incidents: [] });
  expect(host.outputTokensOf('skill')).toBe(2 * OUTPUT_TOKENS_PER_REPLY);
});

test('an API error stands until a later run of its kind succeeds', async () => {
  const host = await startRunHost();
  host.model.conversation('Plan it').script(fail(500));
  expect((await host.job('planner', ['claude', '-p', 'Plan it'])).exitCode).toBe(1);
  const { incidents } = await host.ended('planner');
  expect(incidents).toMatchObject([{ kind: 'api_error', reason: 'server_error', status: 'escalated', actions: [] }]);
  const status = () => host.control.incidents.get(incidents[0].id).status;

  await host.job('design', ['true']);
  await host.ended('design');
  expect(status()).toBe('escalated');
  await host.job('planner', ['true']);
  await expect.poll(status).toBe('resolved');
});

test('a usage limit has its reset time, though a pipe hides the exit code', async () => {
  const host = await startRunHost({ subscription: true });
  const resetsAt = (Math.floor(Date.now() / hours(1)) + 2) * hours(1);
  host.model.conversation('Capture').script(usageLimit(resetsAt));
  expect((await host.job('capture', ['sh', '-c', 'claude -p Capture --output-format json | cat'])).exitCode).toBe(0);
  expect((await host.ended('capture')).incidents).toMatchObject([{ kind: 'quota', reason: 'usage_limit', resetsAt }]);
});

test.each([[['exec']], [['exec', '--json']]])('codex %j is counted once, and its failure is told', async (args) => {
  const host = await startRunHost();
  host.model.conversation('Break').script(fail(401));
  await Promise.all([host.job('good', ['codex', ...args, 'Hello']), host.job('bad', ['codex', ...args, 'Break'])]);
  expect(await host.ended('good')).toMatchObject({ agent: 'codex', exitCode: 0, incidents: [] });
  expect(host.outputTokensOf('good')).toBe(OUTPUT_TOKENS_PER_REPLY);
  expect((await host.ended('bad')).incidents).toMatchObject([{ kind: 'api_error', reason: 'login_needed' }]);
});
