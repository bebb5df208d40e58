import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { statusOf } from '@steward/core';
import { ask, finish, hang, hold, say } from '@steward/testkit';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { newTask } from '../../packages/core/round.fixture.ts';
import { startHost } from '../runner.fixture.ts';
import { formatTask, parseTask } from './task-file.ts';

async function editConfig(host, from, to) {
  const path = join(host.sandbox.env.STEWARD_HOME, 'runner.yaml');
  await host.stop();
  writeFileSync(
    path,
    readFileSync(path, 'utf8').replace(from, () => to),
  );
  await host.start();
}

test('task.md gives back any brief and any feedback as it was', () => {
  const piece = fc.oneof(
    fc.constantFrom('\n---\n', '---', '\r\n', ': #', '"', '\\', '\u2028'),
    fc.string({ unit: 'grapheme' }),
  );
  const text = fc.array(piece).map((pieces) => pieces.join(''));
  const property = fc.property(text, text, (brief, feedback) => {
    const task = { ...newTask('t1', { brief }), next: { cause: 'feedback', by: 'no', at: 0, feedback } };
    expect(parseTask(formatTask(task))).toEqual(task);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test('with one place, the higher priority goes next, and a round that asks frees the place', async () => {
  const host = await startHost();
  await editConfig(host, 'roundsAtOnce: 8', 'roundsAtOnce: 1');
  const question = hold(ask('May I?'));
  const first = await host.run('Go first', [question]);
  await first.untilRequests(1);
  const [low, high] = [await host.run('Can wait', [hang()]), await host.run('Is urgent', [hang()], { priority: 1 })];
  expect([low, high].map(({ task }) => statusOf(task()))).toEqual(['queued', 'queued']);
  question.release();
  await high.untilRequests(1);
  expect([first, low].map(({ task }) => statusOf(task()))).toEqual(['waiting', 'queued']);
});

test('a command is applied once, and one that is stale or expired is refused', async () => {
  const host = await startHost();
  const { control } = host;
  const card = await host.run('Take orders', [finish('One.'), say('Bye.'), finish('Two.')], { model: 'sonnet' });
  await card.until('review');
  expect(card.talk.requests[0].model).toContain('sonnet');
  const feedback = { verb: 'feedback', round: 1, text: 'Again.' };
  expect(await control.command(card.id, feedback, { expiresAt: 1 })).toContain('waited too long');
  expect(await control.command(card.id, feedback, { id: 'once' })).toBeNull();
  await expect.poll(() => card.round().candidate?.publication && card.round().number).toBe(2);

  expect(await control.command(card.id, feedback, { id: 'once' })).toBeNull();
  expect(await control.command(card.id, feedback)).toContain('moved on');
  expect(await control.command(card.id, { verb: 'stop' })).toBe('This card is in review, so it cannot be stopped.');
  expect(card.task()).toMatchObject({ next: null, rounds: { length: 2 } });
});

test('Stop ends a set-up that is still running, and the tasks outlive the journal', async () => {
  const host = await startHost();
  const pidFile = join(host.sandbox.root, 'pid');
  await editConfig(host, 'setup: []', `setup: [{ argv: [sh, -c, 'echo $$ > ${pidFile}; exec sleep 300'] }]`);
  const card = await host.run('Install for ever', []);
  await expect.poll(() => existsSync(pidFile) && readFileSync(pidFile, 'utf8')).toMatch(/\d\n/);
  await host.control.command(card.id, { verb: 'stop' });
  await vi.waitFor(() => expect(() => process.kill(Number(readFileSync(pidFile, 'utf8')), 0)).toThrow(), 30_000);

  const stopped = card.task();
  await host.stop();
  rmSync(join(host.sandbox.env.STEWARD_HOME, 'runner/journal.jsonl'));
  Object.assign(host.control, { applied: null }).tasks.clear();
  await host.start();
  await expect.poll(card.task).toEqual(stopped);
  expect(card.talk.requests).toEqual([]);
});

test('an agent that will not start blocks its card, and is not resumed', async () => {
  const host = await startHost();
  const claude = join(host.sandbox.root, 'bin/claude');
  rmSync(claude);
  writeFileSync(claude, '#!/bin/sh\necho unknown option >&2\nexit 2\n', { mode: 0o755 });
  const card = await host.run('Never begin', []);
  await card.until('blocked');
  const { cause, detail, output } = card.round().ending.failure;
  expect([cause, output, card.incidents()]).toEqual(['launch_failed', null, []]);
  expect(readFileSync(detail.match(/exited with 2 .* is in (\S+)\.$/)[1], 'utf8')).toContain('unknown option');
});

test('a question asked in plan mode reaches a person, and an answer that a draft kept out goes to the next round', async () => {
  const host = await startHost();
  const card = await host.run('Plan a colour', [ask('Which colour?'), say('Waiting.')], { permissionMode: 'plan' });
  await card.untilShown('Waiting.');
  await card.tmux('send-keys', '-l', 'hmm');
  await card.untilShown('hmm');
  await host.control.command(card.id, { verb: 'answer', round: 1, question: 1, text: 'Purple.' });
  await host.control.command(card.id, { verb: 'stop' });
  await host.control.command(card.id, { verb: 'retry', round: 1 });
  await expect.poll(() => card.talk.prompts.slice(1)).toEqual([expect.stringMatching(/Which colour\?.*Purple\./s)]);
});
