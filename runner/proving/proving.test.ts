import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { statusOf } from '@steward/core';
import { bash, finish, hang, hold, say } from '@steward/testkit';
import { expect, test } from 'vitest';
import { answers, commits, contractWith, GATE, handsIn, startGovernedHost } from './proving.fixture.ts';

const RUBRIC = 'Approve only an answer that the question deserves, and say why in one line';

test.each([
  ['claude', 'codex', false],
  ['codex', 'claude', true],
])('%s goes red, repairs, goes green, is approved by %s, and lands', async (maker, judge, shipContent) => {
  const reviews = [{ name: 'judge', agent: judge, rubric: RUBRIC }];
  const settings = { publish: 'direct', shipContent };
  const host = await startGovernedHost({ maker, reviews, forbiddenPaths: ['.github/**'] }, { settings });
  host.configure('setup: []', 'setup: []\n    allowDirect: true');
  const verdicts = host.model.conversation(RUBRIC).script(say('{"verdict":"approve","reason":"It is right."}'));
  const repair = hold(commits('echo 42 > answer'));
  const card = await host.run('Answer it', [...answers(41), ...handsIn(repair)]);

  await expect.poll(() => card.talk.prompts.length).toBe(2);
  const [opening, setback] = card.talk.prompts;
  expect(opening).toMatch(/- test: sh -c .*- \.github\/\*\*/s);
  expect(readFileSync(setback.match(/Read (\S+),/)[1], 'utf8')).toMatch(/red before your change.*the answer is 41/s);
  expect(card.task().loop.last.gates).toMatchObject([{ status: 'failed', exitCode: 1, redOnBase: true }]);
  expect([host.control.wire.join().includes('the answer is 41'), verdicts.requests]).toEqual([shipContent, []]);

  repair.release();
  await card.until('done');
  const { proof, closed, rounds } = card.task();
  const onRemote = (...args) => host.repository.git('--git-dir', host.repository.remote, ...args);
  expect([closed.as, rounds.length, onRemote('show', 'main:answer'), host.told()]).toEqual(['landed', 1, '42', []]);
  expect(proof).toMatchObject({
    ...{ outcome: 'proven', maker, iterations: 2, candidate: onRemote('rev-parse', 'main') },
    gates: [{ name: 'test', status: 'passed', exitCode: 0 }],
    verdicts: [{ agent: judge, status: 'approved' }],
  });
  const models = host.control.wire.join().match(/(?<="subjectId":"t1","round":1,"model":")(claude|gpt)/g);
  expect(new Set(models)).toEqual(new Set(['claude', 'gpt']));
});

test('a maker that lies, loops or cheats is stopped for that, told of once, and refilled by no restart', async () => {
  const install =
    'mkdir -p node_modules/pad && echo {} > node_modules/pad/package.json && echo 1 > node_modules/pad/i.js';
  const contract = { setup: [{ argv: ['sh', '-c', install] }], limits: { iterations: 3 }, forbiddenPaths: ['ci/**'] };
  const host = await startGovernedHost(contract, { files: { '.gitignore': 'node_modules\n' } });
  const third = hold(commits('echo 3 > answer'));
  const cards = {
    no_progress: await host.run('Lie', [...answers(41), ...handsIn(), ...handsIn()]),
    iterations: await host.run('Count', [...answers(1), ...answers(2), ...handsIn(third)]),
    contract_changed: await host.run('Relax', handsIn(commits('echo "version: 1" > loop-contract.yaml'))),
    node_modules: await host.run('Patch', [bash('echo 2 > node_modules/pad/i.js'), ...answers(42)]),
    forbidden_path: await host.run('Sneak', [bash('mkdir ci && touch ci/skip'), say('Resting.')]),
  };
  const { iterations: counter, ...others } = cards;
  for (const count of [1, 2, 3]) await expect.poll(() => counter.talk.prompts.length).toBeGreaterThanOrEqual(count);
  for (const card of Object.values(others)) await card.until('blocked');
  await host.restart();
  third.release();
  await counter.until('blocked');

  for (const [reason, card] of Object.entries(cards)) {
    expect([card.task().proof.reason, card.pushed()]).toEqual([reason, '']);
    await expect.poll(card.hasSession).toBe(false);
  }
  expect(host.told()).toEqual([
    't1 breaker no_progress',
    't2 breaker iterations',
    't3 violation contract_changed',
    't4 violation node_modules',
    't5 violation forbidden_path',
  ]);

  expect(await counter.order('retry')).toMatch(/cannot be retried/);
  counter.talk.replace(...answers(42));
  expect(await counter.order('grant', { more: { iterations: 1 }, note: 'Try 42.' })).toBeNull();
  await counter.untilStop('proven gates_passed');
  const { proof, rounds } = counter.task();
  expect([proof.iterations, counter.pushed(), rounds[1].sessionId]).toEqual([4, proof.candidate, rounds[0].sessionId]);
  expect(counter.talk.prompts.at(-1)).toMatch(/used its 3 iterations.*Try 42\..*the answer is 3/s);
  expect(counter.incidents()).toMatchObject([{ status: 'resolved' }]);
});

test('a contract is refused before anything starts, a card’s budget stops it in mid-turn, and the day’s after a finish', async () => {
  const host = await startGovernedHost({ gatez: [] });
  const card = await host.run('Spend', [bash('true'), hang()]);
  await card.untilStop('refused bad_contract');
  expect(card.round().ending.failure.detail).toMatch(/^loop-contract\.yaml, line \d+: gatez .*Mend it on main/);

  host.pushToBase('loop-contract.yaml', contractWith({ reviews: [{ name: 'kin', agent: 'claude', rubric: RUBRIC }] }));
  await card.order('retry');
  await card.untilStop('refused cannot_honour');
  expect([card.talk.requests, existsSync(card.task().worktree.path)]).toEqual([[], false]);

  host.pushToBase('loop-contract.yaml', contractWith({ limits: { runTokens: 100 } }));
  await card.order('retry');
  await card.untilStop('breaker run_budget');
  await expect.poll(card.hasSession).toBe(false);
  expect(card.task().proof).toMatchObject({ iterations: 0, cost: { label: 'estimate' } });
  expect([card.talk.requests.length, host.told()]).toEqual([2, ['t1 breaker run_budget']]);

  const work = hold(commits('echo 41 > answer'));
  card.talk.replace(...handsIn(work));
  await card.order('grant', { more: { tokens: 1e9 } });
  await card.untilRequests(3);
  host.control.set({ budgetTokens: 100 });
  work.release();
  await card.untilStop('breaker daily_ceiling');
  expect([await card.order('retry'), statusOf(card.task())]).toEqual([null, 'queued']);
});

test('an approval holds for its tree alone, and a contract that changes in runner.yaml waits for a person', async () => {
  const host = await startGovernedHost(null);
  const inline = JSON.stringify({ version: 1, gates: [GATE], ack: 'on_pass' });
  host.configure('setup: []', () => `setup: []\n    contract: ${inline}`);
  await host.restart();
  const card = await host.run('Ask first', [...answers(42), ...handsIn(commits('touch more'))]);
  await card.untilStop('awaiting_ack ack_required');
  const { tree } = card.task().loop.pause;
  await card.untilShown('Handed in.');
  await card.tmux('send-keys', '-l', 'One more thing');
  await card.untilShown('One more thing');
  await card.tmux('send-keys', 'Enter');
  await expect.poll(() => card.task().loop.pause?.tree ?? tree).not.toBe(tree);
  await host.restart();
  expect(await card.order('approve', { tree })).toContain('moved on');
  expect([statusOf(card.task()), card.pushed()]).toEqual(['waiting', '']);

  host.configure('on_pass', 'each_iteration');
  await host.restart();
  await card.order('approve', card.task().loop.pause);
  await card.untilStop('refused contract_changed');
  await expect.poll(card.hasSession).toBe(false);
  card.talk.replace(...handsIn());
  await card.order('retry');
  await card.until('waiting');
  await card.order('reject', { ...card.task().loop.pause, note: 'Too much.' });
  await card.untilStop('rejected by_person');
  await expect.poll(card.hasSession).toBe(false);
  card.talk.replace(...handsIn(commits('rm more')));
  await card.order('retry');
  await card.until('waiting');
  expect(card.talk.prompts.at(-1)).toMatch(/A person rejected the work.*Too much\./s);
  await card.order('approve', card.task().loop.pause);
  await card.until('review');
  expect(card.task().proof).toMatchObject({ outcome: 'proven', approvedBy: 'Owner', candidate: card.pushed() });
});

test('gates give way to a newer finish and to Stop, outlive the session, and hold up no other card', async () => {
  const waits = 'a=$(cat answer); echo $$ > "$0/$a"; until [ -e "$0/go-$a" ] || [ $a = 0 ]; do sleep 0.1; done; exit 1';
  const host = await startGovernedHost(null);
  const { root } = host.sandbox;
  host.pushToBase('loop-contract.yaml', contractWith({ gates: [{ name: 'slow', argv: ['sh', '-c', waits, root] }] }));
  const pidOf = (answer) => existsSync(join(root, answer)) && Number(readFileSync(join(root, answer), 'utf8'));
  const isRunning = (answer) => {
    try {
      return Boolean(pidOf(answer)) && process.kill(pidOf(answer), 0);
    } catch {
      return false;
    }
  };
  const second = hold(commits('echo 2 > answer'));
  const first = [commits('echo 1 > answer'), finish('One.')];
  const card = await host.run('Hurry', [...first, ...handsIn(second), ...answers(3)]);
  const reader = await host.run('Look only', [finish('The answer is wrong.')]);
  await expect.poll(() => isRunning('1')).toBe(true);
  await reader.untilStop('unchanged no_changes');
  expect([statusOf(reader.task()), reader.pushed()]).toEqual(['review', '']);

  second.release();
  await expect.poll(() => ['1', '2'].map(isRunning)).toEqual([false, true]);
  await card.untilShown('Handed in.');
  await card.kill();
  writeFileSync(join(root, 'go-2'), '');
  await expect.poll(() => isRunning('3')).toBe(true);
  expect(card.talk.prompts.slice(1)).toEqual([expect.stringContaining('did not pass its checks')]);

  await host.control.command(card.id, { verb: 'stop' });
  await expect.poll(() => isRunning('3')).toBe(false);
  expect(card.task().proof).toMatchObject({ outcome: 'stopped', reason: 'by_person', iterations: 1 });
});
