import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { MAX_LINE_BYTES } from '../json-files.ts';
import { claude } from './index.ts';

const at = (second) => new Date(second * 1000).toISOString();
const prompt = (second) => ({ type: 'user', timestamp: at(second), message: { content: 'Go' } });
const reply = (second, id, usage = {}, model = 'opus') => ({
  type: 'assistant',
  timestamp: at(second),
  message: { id, model, usage },
});

function makeRound() {
  const folder = fs.mkdtempSync(path.join(tmpdir(), 'steward-round-'));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  const round = { folder, cwd: folder, sessionId: 's1', since: 0, env: { HOME: folder, CLAUDECODE: '1' } };
  const launch = claude.launch({ ...round, tools: { url: 'http://127.0.0.1:1/mcp', token: 'made-up' } });
  const { hooks } = JSON.parse(launch.files['claude-settings.json']);
  function append(name, text) {
    const file = path.join(folder, '.claude', name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.appendFileSync(file, text);
  }
  return {
    ...round,
    launch,
    append,
    record: (name, ...records) =>
      append(`projects/app/${name}.jsonl`, records.map((record) => `${JSON.stringify(record)}\n`).join('')),
    hook(name, fields) {
      const input = JSON.stringify({ session_id: 's1', hook_event_name: name, ...fields });
      return spawnSync('/bin/sh', ['-c', hooks[name][0].hooks[0].command], {
        input,
        env: { PATH: '/usr/bin:/bin' },
        encoding: 'utf8',
      });
    },
  };
}

const progressOf = async (follower) => claude.progress({ screen: '', ...(await follower.evidence(null)) });

test('the token is only in the environment, which is not a nested session’s', () => {
  const { argv, files, env } = makeRound().launch;
  expect(JSON.stringify([argv, files])).not.toContain('made-up');
  expect(Object.values(env)).toContain('made-up');
  expect(env).not.toHaveProperty('CLAUDECODE');
});

test('hooks are cut and pruned, and a restart loses nothing', async () => {
  const round = makeRound();
  const follower = claude.follow(round);
  round.hook('UserPromptSubmit', { prompt: 'Go' });
  const { promptedAt } = await progressOf(follower);
  for (let turn = 0; turn < 5; turn += 1) {
    round.hook('Stop', { session_crons: turn < 4 ? [{ prompt: 'tick' }] : [] });
    if (turn < 4) round.hook('UserPromptSubmit', { prompt: 'tick' });
  }
  const stopped = await progressOf(follower);
  expect(round.hook('PostToolUse', { tool_response: 'x'.repeat(5e6) })).toMatchObject({
    status: 0,
    stdout: '',
    stderr: '',
  });
  const moved = await progressOf(follower);
  expect(moved.movedAt).toBeGreaterThan(stopped.movedAt);
  expect(moved.promptedAt).toBe(promptedAt);
  const [wakeFolder] = follower.wakePaths();
  const sizes = fs.readdirSync(wakeFolder).map((name) => fs.statSync(path.join(wakeFolder, name)).size);
  expect([sizes.length, Math.max(...sizes)]).toEqual([5, 4096]);
  expect(await progressOf(claude.follow(round))).toEqual(moved);
});

test('an old prompt outlives any number of records, in evidence that stays small', async () => {
  const round = makeRound();
  const follower = claude.follow(round);
  round.record('s1', prompt(1), ...Array.from({ length: 3000 }, (_, index) => reply(index + 2, `m${index}`)));
  expect(await progressOf(follower)).toMatchObject({ promptedAt: 1000, movedAt: 3_001_000 });
  expect((await follower.evidence(null)).records).toHaveLength(2);
  round.record('s1/subagents/agent-a', prompt(4000), reply(4001, 'sub'));
  expect(await progressOf(follower)).toMatchObject({ promptedAt: 1000, movedAt: 4_001_000 });
});

test('a half-written line waits, and a broken or endless one is skipped', async () => {
  const round = makeRound();
  const follower = claude.follow(round);
  const line = JSON.stringify(prompt(7));
  round.append('projects/app/s1.jsonl', `{broken\n${'x'.repeat(MAX_LINE_BYTES + 1)}\n${line.slice(0, 20)}`);
  expect((await progressOf(follower)).promptedAt).toBeNull();
  round.append('projects/app/s1.jsonl', `${line.slice(20)}\n`);
  expect((await progressOf(follower)).promptedAt).toBe(7000);
});

test('each reply counts once, at its largest, across subagents and cleared conversations', async () => {
  const round = makeRound();
  const cached = { cache_creation_input_tokens: 30, cache_creation: { ephemeral_1h_input_tokens: 10 } };
  round.record(
    's1',
    reply(1, 'a', { output_tokens: 1 }),
    reply(2, 'a', { output_tokens: 9 }),
    reply(3, 'e', {}, '<synthetic>'),
  );
  round.record('s1/subagents/agent-a', reply(4, 'b', cached), reply(1, 'a', { output_tokens: 2 }));
  round.hook('SessionStart', { session_id: 's2', source: 'clear' });
  round.record('s2', reply(5, 'c', { input_tokens: 4 }));
  expect(await claude.follow(round).replies()).toMatchObject([
    { id: 'a', at: 1000, tokens: { output: 9 } },
    { id: 'b', tokens: { cacheWrite5m: 20, cacheWrite1h: 10 } },
    { id: 'c', tokens: { input: 4 } },
  ]);
});

test('of a long transcript only the end is read, and further back only for replies that count', async () => {
  const round = makeRound();
  const padded = (second) => ({ ...reply(second, `m${second}`), padding: 'x'.repeat(1000) });
  round.record('s1', prompt(1), ...Array.from({ length: 6000 }, (_, index) => padded(index + 2)));
  const late = claude.follow({ ...round, folder: null, since: 5_990_000 });
  expect((await late.replies()).map(({ at }) => at / 1000)).toEqual(Array.from({ length: 12 }, (_, n) => 5990 + n));
  expect(await progressOf(late)).toMatchObject({ promptedAt: null, movedAt: 6_001_000 });
  expect(await claude.follow({ ...round, since: 2_000_000 }).replies()).toHaveLength(4002);
  expect(await claude.canResume('s1', round.env)).toBe(true);
});

test('minutes that are long past are returned once, and then left out whole', async () => {
  const round = makeRound();
  const follower = claude.follow({ ...round, folder: null });
  round.record('s1', reply(1, 'a'), reply(59, 'b'), reply(61, 'c'), reply(119, 'd'), reply(1890, 'e'));
  const ids = async () => (await follower.replies()).map(({ id }) => id).join('');
  expect([await ids(), await ids()]).toEqual(['abcde', 'cde']);
  expect(fs.readdirSync(round.folder)).toEqual(['.claude']);
});

test('a follower that only reads leaves spent hooks to the runner', async () => {
  const round = makeRound();
  for (const _ of [1, 2]) round.hook('Stop');
  expect((await claude.follow({ ...round, onlyReads: true }).evidence(null)).hooks).toHaveLength(1);
  expect(fs.readdirSync(path.join(round.folder, 'hooks'))).toHaveLength(2);
});

test('with no status line of the user’s, Steward’s prints nothing, and a session that pays by key has none', async () => {
  const round = makeRound();
  const { command } = JSON.parse(round.launch.files['claude-settings.json']).statusLine;
  const input = JSON.stringify({ rate_limits: { seven_day: { used_percentage: 7.5 } } });
  const outcome = spawnSync('/bin/sh', ['-c', command], { input, env: { PATH: '/usr/bin:/bin' }, encoding: 'utf8' });
  expect(outcome).toMatchObject({ status: 0, stdout: '', stderr: '' });
  expect(await claude.follow(round).allowance()).toMatchObject({
    fiveHour: null,
    weekly: { usedPercent: 7.5, resetsAt: null },
  });
  const { files } = claude.launch({ ...round, env: { ...round.env, ANTHROPIC_API_KEY: 'made-up' }, tools: {} });
  expect(JSON.parse(files['claude-settings.json'])).not.toHaveProperty('statusLine');
});

test('the status file of a dead process or of another session is ignored', async () => {
  const round = makeRound();
  const { pid: deadPid } = round.hook('Stop');
  const writeStatus = (pid, sessionId, status) =>
    round.append(`sessions/${pid}.json`, JSON.stringify({ pid, sessionId, status }));
  writeStatus(deadPid, 's1', 'busy');
  writeStatus(process.ppid, 'other', 'busy');
  const follower = claude.follow(round);
  expect((await follower.evidence(deadPid)).status).toBeUndefined();
  writeStatus(process.pid, 's1', 'idle');
  expect((await follower.evidence(deadPid)).status).toMatchObject({ status: 'idle' });
});

test('a config that cannot be understood does not block a repository', async () => {
  const { folder, env } = makeRound();
  fs.writeFileSync(path.join(folder, '.claude.json'), '{"projects":');
  expect(await claude.trusts(folder, env)).toBe(true);
});

test('a reply in fast mode is counted apart', async () => {
  const round = makeRound();
  round.record('s1', reply(1, 'a', { speed: 'standard' }), reply(2, 'b', { speed: 'fast' }));
  expect((await claude.follow(round).replies()).map(({ model }) => model)).toEqual(['opus', 'opus+fast']);
});

test.each([
  [{ oauthAccount: {} }, {}, true],
  [{ oauthAccount: {} }, { ANTHROPIC_API_KEY: 'made-up' }, false],
  [{ oauthAccount: {}, primaryApiKey: 'made-up' }, {}, false],
  [{}, {}, false],
])('with the state %j and the environment %j, a subscription is %s', async (state, env, expected) => {
  const round = makeRound();
  fs.writeFileSync(path.join(round.folder, '.claude.json'), JSON.stringify(state));
  expect(await claude.follow({ ...round, env: { ...round.env, ...env } }).onSubscription()).toBe(expected);
});
