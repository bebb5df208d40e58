import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ask, bash, cutOff, fail, finish, hang, say, tool, usageLimit } from '@steward/testkit';
import { expect, test } from 'vitest';
import { NUDGE, RESUMED } from '../rounds/lines.ts';
import { startHost } from '../runner.fixture.ts';
import { reported } from './wire.fixture.ts';

const CODEX = { agent: 'codex' };
const ATTRIBUTED = bash("git commit -q --allow-empty -m 'Work\n\nCo-Authored-By: Claude <noreply@anthropic.com>'");
const REWRITE = bash('git commit -q --allow-empty --amend -m Work');

const pushedMessage = ({ repository }, card) =>
  repository.git('--git-dir', repository.remote, 'log', '-1', '--format=%B', card.task().branch);

function configure({ sandbox }, line) {
  const file = join(sandbox.env.CODEX_HOME, 'config.toml');
  writeFileSync(file, `${line}\n${readFileSync(file, 'utf8')}`);
}

async function enter(card, command) {
  await card.tmux('send-keys', '-l', command);
  await card.untilShown(`› ${command}`);
  await card.tmux('send-keys', 'Enter');
}

test('it asks, commits from its sandbox, finishes, and hears feedback in the same conversation', async () => {
  const host = await startHost();
  const work = bash('echo blue > colour && git add . && git commit -q -m Paint');
  const card = await host.run('Paint it', [ask('Which colour?'), say('Waiting.'), work, finish('Blue.')], CODEX);
  await card.until('waiting');
  await host.control.command(card.id, { verb: 'answer', round: 1, question: 1, text: 'Blue' });
  await card.until('review');
  expect([card.talk.prompts[1], pushedMessage(host, card)]).toEqual([expect.stringContaining('"Blue"'), 'Paint']);

  await expect.poll(card.hasSession).toBe(false);
  const inFirstRound = card.talk.requests.length;
  card.talk.replace(finish('Darker.'));
  await host.control.command(card.id, { verb: 'feedback', round: 1, text: 'Make it darker' });
  await expect.poll(() => card.task().rounds[1]?.ending?.outcome).toBe('finished');
  const [first, second] = card.task().rounds;
  expect([second.sessionId, card.incidents()]).toEqual([first.sessionId, []]);
  expect(JSON.stringify(card.talk.requests[inFirstRound])).toMatch(/Waiting\..*Make it darker/);
});

test('a failed request and a cut stream are each nudged', async () => {
  const host = await startHost();
  const cards = [await host.run('Fail', [fail(500)], CODEX), await host.run('Break off', [cutOff()], CODEX)];
  for (const card of cards) {
    await expect
      .poll(card.incidents)
      .toMatchObject([{ kind: 'api_error', status: 'resolved', actions: [{ action: 'nudge', result: 'succeeded' }] }]);
    expect(card.talk.prompts.slice(1)).toEqual([NUDGE]);
  }
});

test('its status panel is dismissed, and /quit is not resumed', async () => {
  const host = await startHost();
  const card = await host.run('Look and leave', [say('Over to you.')], CODEX);
  await card.untilShown('Worked for');
  await enter(card, '/status');
  await expect
    .poll(card.incidents)
    .toMatchObject([{ kind: 'dialog', status: 'resolved', actions: [{ action: 'dismiss', result: 'succeeded' }] }]);
  await enter(card, '/quit');
  await card.until('blocked');
  expect([card.round().ending.outcome, card.incidents().length]).toEqual(['exited', 1]);
});

test('SIGTERM and SIGKILL are each resumed, and every reply is counted once', async () => {
  const host = await startHost();
  const card = await host.run('Die twice', [bash('true'), hang(), bash('true'), hang(), ask('Well?')], CODEX);
  await card.untilShown('Working');
  await card.untilRequests(2);
  await expect.poll(() => card.round().sessionId).toMatch(/^.{14}7/);
  await card.kill('SIGTERM');
  await card.untilRequests(4);
  await card.kill('SIGKILL');
  await card.untilShown('Done.');
  expect(card.talk.prompts.slice(1)).toEqual([RESUMED, RESUMED]);

  await host.control.command(card.id, { verb: 'stop', round: 1 });
  const total = (kind) => {
    const byMinute = new Map(
      reported(host, 'usage')
        .flat()
        .map(({ minute, tokens }) => [minute, tokens[kind]]),
    );
    return [...byMinute.values()].reduce((sum, count) => sum + count, 0);
  };
  await expect
    .poll(() => ['input', 'cacheRead', 'cacheWrite5m', 'output'].map(total))
    .toEqual([4000, 12_000, 800, 200]);
});

test('its own push is held, though the user’s policy keeps the environment from its shell', async () => {
  const host = await startHost();
  configure(host, 'shell_environment_policy.inherit = "core"');
  const push = bash('git push origin HEAD');
  const steps = [ATTRIBUTED, push, REWRITE, push, say('Pushed.')];
  const card = await host.run('Push it', steps, { ...CODEX, permissionMode: 'bypassPermissions' });
  await card.untilShown('Pushed.');
  expect([card.talk.toolResults[1], pushedMessage(host, card)]).toEqual([
    expect.stringContaining('Steward held the push'),
    'Work',
  ]);
  await expect.poll(card.incidents).toMatchObject([{ kind: 'trailer', actions: [{ action: 'hold_push' }] }]);
});

test('the runner’s push is held until it has rewritten the commit', async () => {
  const host = await startHost();
  const steps = [ATTRIBUTED, finish('Done.'), say('Bye.'), REWRITE, finish('Again.')];
  const card = await host.run('Sign it', steps, { ...CODEX, permissionMode: 'dontAsk' });
  await card.until('review');
  expect([card.talk.prompts[1], pushedMessage(host, card)]).toEqual([
    expect.stringContaining('Steward held the push'),
    'Work',
  ]);
});

test('under the user’s read-only sandbox it starts, and its approval prompt gets no key', async () => {
  const host = await startHost();
  configure(host, 'sandbox_mode = "read-only"');
  const request = { command: 'touch approved', sandbox_permissions: 'require_escalated', justification: 'May I?' };
  const card = await host.run('Ask first', [tool('Bash', request)], CODEX);
  await expect.poll(card.incidents).toMatchObject([{ kind: 'permission_prompt', status: 'escalated', actions: [] }]);
  await card.untilShown('Yes, proceed');
  expect(card.talk.toolResults).toEqual([]);
});

test('a usage limit escalates with its reset time, and shows in the account', async () => {
  const host = await startHost();
  const resetsAt = Math.round(Date.now() / 1000 + 7200) * 1000;
  const card = await host.run('Run dry', [usageLimit(resetsAt)], CODEX);
  await expect.poll(card.incidents).toMatchObject([{ kind: 'quota', status: 'escalated', resetsAt, actions: [] }]);
  await expect
    .poll(() => reported(host, 'account').at(-1))
    .toMatchObject({ agent: 'codex', allowance: { fiveHour: { usedPercent: 100, resetsAt } } });
});
