import { cpSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describeChange } from '@steward/core';
import { bash, fail, finish } from '@steward/testkit';
import { expect, test } from 'vitest';
import { reported } from '../agents/wire.fixture.ts';
import { startHost } from '../runner.fixture.ts';

const hostWith = (more = {}, repository = {}) =>
  startHost({
    repository,
    settings: { nudge: false },
    configured({ root, env }) {
      const home = join(root, 'private-codex');
      cpSync(env.CODEX_HOME, home, { recursive: true });
      const codex = { agent: 'codex', home, profiles: { deep: { effort: 'xhigh' } } };
      return { providers: { order: ['claude', codex], ...more } };
    },
  });
const agentsOf = (card) => card.task().rounds.map(({ agent }) => agent);
const tuningOf = ({ model, output_config }) => [model, output_config?.effort];

test('a card falls back once nothing has run, with its profile, in each provider’s private home', async () => {
  const host = await hostWith();
  const card = await host.run('Think hard', [fail(400, 'Declined.'), finish('Thought.')], { model: 'deep' });
  await card.until('review');
  expect(agentsOf(card)).toEqual(['claude', 'codex']);
  expect([tuningOf(card.talk.requests[0]), tuningOf(card.talk.requests.at(-1))]).toEqual([
    [expect.stringContaining('opus'), 'high'],
    [expect.stringContaining('gpt'), 'xhigh'],
  ]);
  const told = reported(host, 'task').map(describeChange);
  expect(told).toContainEqual(
    expect.stringMatching(/^Claude Code was unavailable: the API rejected .* next provider$/),
  );
  expect(told).toContain('Round 2 started with Codex');
  expect(card.incidents()).toEqual([]);
  const { env } = host.sandbox;
  expect(readdirSync(join(env.STEWARD_HOME, 'work/homes/claude'))).toContain('projects');
  expect([...readdirSync(env.CLAUDE_CONFIG_DIR), ...readdirSync(env.CODEX_HOME)]).not.toEqual(
    expect.arrayContaining([expect.stringMatching(/^(projects|sessions)$/)]),
  );
});

test('a card stays once a tool has run, or a person has named its agent, or with fallback off', async () => {
  const host = await hostWith();
  const stays = async (card) => {
    await expect.poll(card.incidents).toMatchObject([{ kind: 'api_error', status: 'escalated' }]);
    expect(agentsOf(card)).toEqual(['claude']);
  };
  await stays(await host.run('Half way', [bash('ls'), fail(500)]));
  await stays(await host.run('By name', [fail(500)], { agent: 'claude' }));
  host.configure({ providers: { order: ['claude', 'codex'], fallback: false } });
  await expect.poll(() => host.control.wire.join()).toContain('"fallback":false');
  await stays(await host.run('No other', [fail(500)]));
});

test('a provider that is not installed is passed over, also as a contract’s maker', async () => {
  const host = await hostWith({}, { files: { 'loop-contract.yaml': 'version: 1\nmaker: claude\n' } });
  rmSync(join(host.sandbox.root, 'bin/claude'));
  const card = await host.run('Anyone', [finish('Done.')], { model: 'sonnet' });
  await card.until('review');
  expect(card.task().rounds).toMatchObject([{ agent: 'codex', model: null }]);
});

test('a provider that is logged out is passed over', async () => {
  const host = await startHost({ configured: () => ({ providers: { order: ['codex', 'claude'] } }) });
  const card = await host.run('Anyone', [finish('Done.')]);
  await card.until('review');
  expect(agentsOf(card)).toEqual(['claude']);
});
