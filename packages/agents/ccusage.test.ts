/** Steward's counts and prices against two others': ccusage's, and Claude Code's own, on files that the real CLIs wrote. */
import { fileURLToPath } from 'node:url';
import { addSpend, addTokens, PRICES, priceListOf, spendOf } from '@steward/core';
import { bash, makeSandbox, say, startFakeModel, tool } from '@steward/testkit';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { AGENTS } from './agents.ts';

const CCUSAGE = fileURLToPath(new URL('../../.cache/agents/node_modules/.bin/ccusage', import.meta.url));

async function startHost(options = {}) {
  const model = await startFakeModel();
  const sandbox = makeSandbox({ modelUrl: model.url, ...options });
  onTestFinished(async () => {
    sandbox.remove();
    await model.close();
  });
  const { env } = sandbox;
  const cwd = sandbox.makeRepository('shop').path;
  const run = async (...[program, ...args]) =>
    (await execa(program, args, { cwd, env, extendEnv: false, input: '' })).stdout;
  const follow = (agent, sessionId, since = 0) => AGENTS[agent].follow({ folder: null, sessionId, env, since });
  return {
    ...{ model, run, follow },
    claude: async (...args) => JSON.parse(await run('claude', '-p', ...args, '--output-format', 'json')),
    ccusage: async (agent) => JSON.parse(await run('node', CCUSAGE, agent, 'daily', '--json', '--offline')).totals,
  };
}

/** In ccusage's terms. */
function totalsOf(replies) {
  const tokens = replies.map((reply) => reply.tokens).reduce((sum, more) => addTokens(sum, more));
  const { costMicroUsd, totalTokens } = addSpend(replies.map((reply) => spendOf(reply, priceListOf(PRICES))));
  const counts = {
    ...{ inputTokens: tokens.input, outputTokens: tokens.output, cacheReadTokens: tokens.cacheRead, totalTokens },
    cacheCreationTokens: tokens.cacheWrite5m + tokens.cacheWrite1h,
  };
  return { counts, usd: expect.closeTo(costMicroUsd / 1e6, 6) };
}

test('Claude Code: a tool call, a subagent, a resume and a fork add up to ccusage’s tokens and dollars', async () => {
  const host = await startHost();
  const delegate = tool('Agent', { description: 'Look', prompt: 'Look around', run_in_background: false });
  host.model.conversation('Fix login').script(bash('true'), delegate, say('Fixed.'));
  const model = ['--model', 'claude-sonnet-4-6'];
  const { session_id: id } = await host.claude('Fix login', ...model, '--allowedTools=Bash,Agent');
  await host.claude('Once more', ...model, '--resume', id);
  const forkedAt = Date.now();
  const fork = await host.claude('Another way', '--model', 'claude-opus-4-8', '--resume', id, '--fork-session');

  const replies = [
    ...(await host.follow('claude', id).replies()),
    ...(await host.follow('claude', fork.session_id, forkedAt).replies()),
  ];
  expect(replies).toHaveLength(6);
  const { counts, usd } = totalsOf(replies);
  expect(await host.ccusage('claude')).toMatchObject({ ...counts, totalCost: usd });
});

test('Claude Code’s usual models cost what it says they do, and a login is a subscription', async () => {
  const host = await startHost({ subscription: true });
  for (const model of ['sonnet', 'opus', 'haiku']) {
    const result = await host.claude('Hello', '--model', model);
    const follower = host.follow('claude', result.session_id);
    expect(result.total_cost_usd).toEqual(totalsOf(await follower.replies()).usd);
    expect(await follower.onSubscription()).toBe(true);
  }
});

test('Codex: a resume and the fast tier add up to ccusage’s tokens and dollars', async () => {
  const host = await startHost();
  const exec = async (...args) =>
    JSON.parse((await host.run('codex', 'exec', '--json', '-m', 'gpt-5.6-sol', ...args)).split('\n')[0]).thread_id;
  const plain = await exec('Hello');
  await exec('resume', plain, 'Once more');
  const fast = await exec('-c', 'service_tier="fast"', 'Quickly');

  const followers = [plain, fast].map((id) => host.follow('codex', id));
  const replies = (await Promise.all(followers.map((follower) => follower.replies()))).flat();
  expect(replies.map(({ model }) => model)).toEqual(['gpt-5.6-sol', 'gpt-5.6-sol', 'gpt-5.6-sol+fast']);
  const { counts, usd } = totalsOf(replies);
  expect(await host.ccusage('codex')).toMatchObject({ ...counts, costUSD: usd });
  expect(await followers[0].onSubscription()).toBe(false);
});
