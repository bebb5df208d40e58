import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { GB, minutes } from '@steward/core';
import { makeSandbox, startFakeModel } from '@steward/testkit';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { checkAgent } from './agents.ts';
import { checkHost } from './check-up.ts';
import { judgeDisk } from './host.ts';

let model;
let sandbox;
beforeAll(async () => {
  model = await startFakeModel();
  sandbox = makeSandbox({ modelUrl: model.url });
});
afterAll(async () => {
  await model.close();
  sandbox.remove();
});

const without = (name) => Object.fromEntries(Object.entries(sandbox.env).filter(([key]) => key !== name));
const verdict = async (agent, env, hold = null) => {
  const { ok, text } = await checkAgent(agent, env, hold);
  return `${ok ? 'ok' : 'FAIL'} ${text}`;
};

test('the real Claude Code says whether it is logged in, and its sessions’ trouble overrules it', async () => {
  expect(await verdict('claude', sandbox.env)).toBe('ok Logged in.');
  expect(await verdict('claude', without('ANTHROPIC_API_KEY'))).toMatch(
    /^FAIL Not logged in. Run `CLAUDE_CONFIG_DIR=\S+ claude auth login`/,
  );
  expect(await verdict('claude', sandbox.env, { kind: 'logged_out', until: null })).toMatch(/^FAIL .* was refused/);
  const limited = { kind: 'limited', until: Date.now() + minutes(125) + 20_000 };
  expect(await verdict('claude', sandbox.env, limited)).toMatch(/^FAIL .*usage limit for another 2 h [45] min/);
  expect(await verdict('claude', sandbox.env, { kind: 'limited', until: Date.now() - 1 })).toBe('ok Logged in.');
  expect(await verdict('glm', sandbox.env)).toMatch(/^FAIL GLM needs/);
});

test('the real Codex is asked about OpenAI’s login, another provider needs its key, and a doubt never passes', async () => {
  expect(await verdict('codex', sandbox.env)).toBe('ok Logged in.');
  expect(await verdict('codex', without('FAKE_MODEL_KEY'))).toMatch(/^FAIL Not logged in/);

  const env = { ...sandbox.env, CODEX_HOME: sandbox.env.TMPDIR };
  const write = (file, text) => writeFileSync(join(env.CODEX_HOME, file), text);
  write('config.toml', `openai_base_url = "${model.url}/v1"\nanalytics.enabled = false\n`);
  expect(await verdict('codex', env)).toMatch(/^FAIL Not logged in. Run `CODEX_HOME=\S+ codex login`/);
  write('auth.json', JSON.stringify({ OPENAI_API_KEY: 'sk-made-up-00000000000000' }));
  expect(await verdict('codex', env)).toBe('ok Logged in.');
  write('auth.json', '{');
  expect(await verdict('codex', env)).toMatch(/^FAIL Cannot tell/);
});

test('a bare host is told what to install, and nothing is made on it', async () => {
  const home = join(sandbox.env.STEWARD_HOME, 'not', 'yet');
  const checks = await checkHost(home, { ...sandbox.env, PATH: sandbox.env.HOME });
  expect(checks).toMatchObject([
    { name: 'Programs', ok: false, text: expect.stringContaining('install tmux git') },
    { name: 'Claude Code', ok: false, text: expect.stringContaining('npm install -g') },
    { name: 'Disk', text: expect.stringMatching(/\d GB is free/) },
  ]);
  expect(readdirSync(sandbox.env.STEWARD_HOME)).toEqual([]);
});

test('the disk fails where its alarm would escalate', () => {
  expect(judgeDisk(2 * GB)).toMatchObject({ ok: true, text: '2.0 GB is free.' });
  expect(judgeDisk(2 * GB - 1)).toMatchObject({ ok: false, text: expect.stringMatching(/^Only 1.9 GB is free/) });
});
