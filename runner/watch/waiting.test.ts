import { statusOf } from '@steward/core';
import { bash, fail, finish, say, usageLimit, withAllowance } from '@steward/testkit';
import { expect, test } from 'vitest';
import { CONTINUE, LIMIT_IS_OVER } from '../rounds/lines.ts';
import { startHost } from '../runner.fixture.ts';

test('a turn that ends with a question waits on a person, and any answer arrives as it was written', async () => {
  const host = await startHost();
  const card = await host.run('Choose a store', [
    say('I see two ways.\n\nShould I use Redis or PostgreSQL?'),
    finish('Done.'),
  ]);
  await card.until('waiting');
  expect(host.control.wire.join()).not.toContain('Redis');
  const text = `Rédis ✓ ; kill-server ; #{pid} $HOME ~ \\n ' " %1 }`;
  await host.control.command(card.id, { verb: 'answer', round: 1, question: 1, text });
  await card.until('review');
  expect([card.talk.prompts.slice(1), card.round().questions.length]).toEqual([
    [`The answer to your question is: "${text}"`],
    1,
  ]);
});

test('while an agent is logged out its cards stay queued, and Continue frees them', async () => {
  const host = await startHost();
  const first = await host.run('Go first', [fail(401), finish('Back in.')]);
  await expect.poll(() => host.control.accounts.get('claude')?.hold?.kind).toBe('logged_out');
  const second = await host.run('Go second', [finish('Done.')]);
  await host.control.command(first.id, { verb: 'edit', fields: { priority: 1 } });
  expect(statusOf(second.task())).toBe('queued');

  await host.control.command(first.id, { verb: 'continue', round: 1 });
  await second.until('review');
  expect(first.talk.prompts.slice(1)).toEqual([CONTINUE]);
});

test('a limited session is continued once after its reset, and only then does the queue move', async () => {
  const host = await startHost({ subscription: true, settings: { continueAtReset: true } });
  const resetsAt = Math.round(Date.now() / 1000 + 12) * 1000;
  const first = await host.run('Run dry', [usageLimit(resetsAt), finish('Refilled.')]);
  await expect
    .poll(() => host.control.accounts.get('claude')?.hold)
    .toMatchObject({ kind: 'limited', until: resetsAt });
  const second = await host.run('Wait in line', [finish('Done.')]);
  // The CLI would wait and go on by itself, minutes later. Esc is how that wait ends early.
  await first.tmux('send-keys', 'Escape');
  await expect.poll(() => statusOf(first.task()), { timeout: 60_000 }).toBe('review');
  expect(first.talk.prompts.slice(1)).toEqual([LIMIT_IS_OVER]);
  await expect
    .poll(first.incidents)
    .toMatchObject([{ status: 'resolved', actions: [{ occasion: 'reset', result: 'succeeded' }] }]);
  await second.until('review');
  expect(second.round().startedAt).toBeGreaterThanOrEqual(resetsAt);
});

test('in shadow mode nothing is typed or held, and what would have been done is recorded', async () => {
  const host = await startHost({ settings: { shadow: true } });
  const failing = await host.run('Fail in the shade', [fail(500)]);
  const attributed = bash('git commit -q --allow-empty -m "Work\n\nCo-Authored-By: Claude <noreply@anthropic.com>"');
  const pushing = await host.run('Push in the shade', [attributed, finish('Done.')]);
  await pushing.until('review');
  const shadowed = (action) => [{ status: 'escalated', reason: 'shadow', actions: [{ action, result: 'shadowed' }] }];
  await expect.poll(failing.incidents).toMatchObject(shadowed('nudge'));
  expect(pushing.incidents()).toMatchObject(shadowed('hold_push'));
  expect([failing.talk.prompts.length, pushing.round().candidate.publication]).toEqual([1, 'pushed']);
});

test('the CLI’s own usage figures are reported, and a reserve keeps the next card queued', async () => {
  const host = await startHost({ subscription: true, settings: { reservePercent: 30 } });
  const resetsAt = Math.round(Date.now() / 1000 + 7200) * 1000;
  await host.run('Use most of it', [withAllowance(say('Over.'), { '5h': [20, resetsAt], '7d': [75, resetsAt] })]);
  await expect
    .poll(() => host.control.accounts.get('claude')?.allowance?.weekly)
    .toEqual({ usedPercent: 75, resetsAt });
  const next = await host.run('Leave some', [finish('Done.')]);
  await host.control.command(next.id, { verb: 'edit', fields: { priority: 1 } });
  await host.stop();
  await host.start();
  expect(statusOf(next.task())).toBe('queued');
  host.control.set({ reservePercent: 20 });
  await next.until('review');
});

test('a Continue or an answer that a draft held up is never taken for the answer to a later question', async () => {
  const host = await startHost();
  const asking = await host.run('Ask first', [say('Red or blue?'), say('Shall I drop the tables?'), say('Noted.')]);
  await asking.untilRequests(1);
  const stuck = await host.run('Get stuck', [fail(400), say('Shall I drop the tables?')]);
  await expect.poll(stuck.incidents).toMatchObject([{ status: 'escalated' }]);
  await asking.until('waiting');
  for (const card of [stuck, asking]) {
    await card.tmux('send-keys', '-l', 'wait a moment');
    await card.untilShown('wait a moment');
  }
  await host.control.command(stuck.id, { verb: 'continue', round: 1 });
  await host.control.command(asking.id, { verb: 'answer', round: 1, question: 1, text: 'Yes' });
  for (const card of [stuck, asking]) await card.tmux('send-keys', 'Enter');

  await stuck.until('waiting');
  expect(stuck.talk.prompts.slice(1)).toEqual(['wait a moment']);
  await expect
    .poll(() => asking.talk.prompts.slice(1))
    .toEqual(['wait a moment', 'The answer to your earlier question, and to none that you asked since, is: "Yes"']);
});
