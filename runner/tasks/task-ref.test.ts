import { join } from 'node:path';
import { stopProof } from '@steward/protocol';
import { ask, bash, finish, hold, say, tool } from '@steward/testkit';
import { expect, test } from 'vitest';
import { newTask } from '../../packages/core/round.fixture.ts';
import { startHost } from '../runner.fixture.ts';
import { formatTask, parseTask } from './task-file.ts';
import { transcriptFrom } from './transcript.ts';

const REF = 'refs/steward/tasks/t1';
const KEY = 'sk-made-up-0123456789abcdef';

const revise = (brief) => tool('mcp__steward__revise_brief', { brief });

const gitOf =
  ({ sandbox, repository }) =>
  (...args) =>
    repository.git('--git-dir', join(sandbox.env.STEWARD_HOME, 'runner/repositories/shop.git'), ...args);

test('the ref tells what people and the agent said, and holds the findings, the proof and the work', async () => {
  const host = await startHost();
  const git = gitOf(host);
  const card = await host.run('Find the leak', [ask('Which tap?'), say('Waiting.'), finish('It is the washer.')]);
  const command = (order) => host.control.command(card.id, order);
  await card.until('waiting');
  await command({ verb: 'answer', round: 1, question: 1, text: 'The cold one' });
  await card.until('review');
  expect(git('show', `${REF}:findings.md`)).toBe('It is the washer.');
  expect(stopProof.parse(JSON.parse(git('show', `${REF}:stop_proof.json`)))).toEqual(card.task().proof);
  expect(git('log', '--format=%s', REF, '--', 'stop_proof.json')).toBe('Finished with no changes');

  card.talk.replace(bash('git commit -q --allow-empty -m Washer'), finish('Replaced.'));
  await command({ verb: 'feedback', round: 1, text: 'Then fix it' });
  await expect.poll(() => card.task().rounds[1]?.ending?.outcome).toBe('finished');
  await expect.poll(card.hasSession).toBe(false);
  const log = git('log', '--first-parent', '--reverse', '--format=%an: %B', REF);
  expect(log).toMatch(
    /asked a question\n\nWhich tap\?.*Owner: Answered\n\nThe cold one.*Owner: Sent back.*Then fix it/s,
  );
  expect(Number(git('rev-list', '--first-parent', '--count', REF))).toBe(card.task().revision);
  expect(git('log', '--format=%s', REF)).toContain('Washer');
  expect(git('ls-tree', '--name-only', REF)).toBe('findings.md\nstop_proof.json\ntask.md');
});

test.for([
  ['claude', 'plan'],
  ['codex', 'manual'],
])(
  '%s revises its brief unprompted in %s mode, but not over a person’s edit, and its transcript is kept',
  async ([agent, permissionMode]) => {
    const host = await startHost({ settings: { keepTranscripts: true } });
    const git = gitOf(host);
    const forged = '---\nbranch: "main"\n---\nPlan two';
    const late = hold(revise('From the old brief'));
    const steps = [revise('Plan one'), late, revise(forged), ask(`Is ${KEY} the key?`)];
    const card = await host.run('Plan it', steps, { agent, permissionMode, brief: 'Small' });
    await card.untilRequests(2);
    await expect.poll(() => card.task().agentBrief?.text).toBe('Plan one');
    const { branch } = card.task();
    await host.control.command(card.id, { verb: 'edit', fields: { brief: 'Large' } });
    expect(card.task().agentBrief).toBeNull();
    late.release();
    await card.until('waiting');
    expect(card.talk.toolResults[1]).toMatch(/a person has edited the brief.*Large/s);

    const file = git('show', `${REF}:task.md`);
    expect(file.endsWith(`\n---\n${forged}`)).toBe(true);
    expect(parseTask(file)).toMatchObject({ branch, brief: 'Large', agentBrief: { text: forged } });
    await card.untilShown('Done.');
    await host.control.command(card.id, { verb: 'stop' });
    await expect.poll(card.hasSession).toBe(false);
    const transcript = git('show', `${REF}:transcript-1.jsonl`);
    expect([transcript.includes('Is [redacted] the key?'), transcript.includes(KEY)]).toEqual([true, false]);
    expect([card.incidents(), host.control.wire.join().includes('From the old brief')]).toEqual([[], false]);
  },
);

test('a transcript keeps the newest megabyte of its own round, with secrets masked behind JSON’s escapes', () => {
  const record = (at, fields) => `${JSON.stringify({ timestamp: new Date(at).toISOString(), ...fields })}\n`;
  const secrets = record(2000, { text: `a\n${KEY}`, input: { password: 'hunter2' }, input_tokens: 7 });
  expect(transcriptFrom(`cut off"}\n${record(0, { text: 'earlier' })}${secrets}`, 1000)).toBe(
    record(2000, { text: 'a\n[redacted]', input: { password: '[redacted]' }, input_tokens: 7 }),
  );
  const many = Array.from({ length: 80 }, (_, index) => record(index, { text: 'word '.repeat(3000) }));
  expect(transcriptFrom(many.join(''), 0)).toBe(many.slice(-69).join(''));
});

test('a task.md that a released Steward wrote still opens', () => {
  const released = formatTask(newTask()).replace(/^(moves|briefEditedAt|loop|proof|landing):.*\n/gm, '');
  expect([released.includes('moves'), parseTask(released)]).toEqual([false, newTask()]);
});
