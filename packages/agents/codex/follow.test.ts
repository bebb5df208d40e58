import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { hours } from '@steward/core';
import { expect, onTestFinished, test } from 'vitest';
import { codex } from './index.ts';

const record = (type, payload, at = Date.now()) => ({ timestamp: new Date(at).toISOString(), type, payload });
const prompt = (at) => record('event_msg', { type: 'item_completed', item: { type: 'UserMessage' } }, at);
const USAGE = { input_tokens: 1000, cached_input_tokens: 200, output_tokens: 50 };
const reply = (thread_id, response_id, at) =>
  record('token_usage_record', { thread_id, response_id, model: 'gpt', usage: USAGE }, at);

function makeHome() {
  const home = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), 'steward-')));
  onTestFinished(() => fs.rmSync(home, { recursive: true }));
  const env = { CODEX_HOME: home };
  let made = 0;

  function thread({ source = 'cli', cwd = home } = {}) {
    const time = Date.now().toString(16).padStart(12, '0');
    const id = `${time.slice(0, 8)}-${time.slice(8)}-7000-8000-${String(made++).padStart(12, '0')}`;
    const day = new Date().toISOString().slice(0, 10).split('-');
    const file = path.join(home, 'sessions', ...day, `rollout-${day.join('-')}-${id}.jsonl`);
    const lock = path.join(home, 'thread-writer-locks', `${id}.lock`);
    for (const one of [file, lock]) fs.mkdirSync(path.dirname(one), { recursive: true });
    const add = (...records) => fs.appendFileSync(file, records.map((one) => `${JSON.stringify(one)}\n`).join(''));
    fs.writeFileSync(lock, '');
    add(record('session_meta', { id, cwd, source }, 1));
    return { id, file, lock, add };
  }

  /** A process that holds these threads open, as Codex does. */
  async function holding(...threads) {
    const files = threads.flatMap(({ file, lock }) => [fs.openSync(file), fs.openSync(lock)]);
    const child = spawn('sleep', ['60'], {
      cwd: home,
      detached: true,
      stdio: ['ignore', 'ignore', 'ignore', ...files],
    });
    onTestFinished(() => child.kill());
    await once(child, 'spawn');
    for (const file of files) fs.closeSync(file);
    return child.pid;
  }

  const follow = (fields) =>
    codex.follow({ folder: null, sessionId: null, env, since: Date.now() - hours(1), ...fields });
  return { home, env, thread, holding, follow };
}

test('the conversation is the process’s own thread that wrote last, and a subagent only adds usage', async () => {
  const { thread, holding, follow } = makeHome();
  const [first, second, subagent, stranger] = [thread(), thread(), thread({ source: { subagent: {} } }), thread()];
  first.add(prompt(Date.now() - 2000), reply(first.id, 'a', Date.now() - 2000));
  subagent.add(reply(first.id, 'inherited'), reply(subagent.id, 'b'));
  stranger.add(reply(stranger.id, 'c'));
  const [follower, pid] = [follow(), await holding(first, second, subagent)];
  expect((await follower.evidence(pid)).status.sessionId).toBe(first.id);
  const tokens = { input: 800, cacheRead: 200, output: 50 };
  expect(await follower.replies()).toMatchObject([{ tokens }, { tokens }]);

  second.add(prompt());
  expect((await follower.evidence(pid)).status.sessionId).toBe(second.id);
  expect(follower.wakePaths()).toEqual([second.file]);
});

test('a client of the daemon is matched to the one thread of its folder, on Linux', async () => {
  const { thread, holding, follow } = makeHome();
  const pid = await holding();
  const [own] = [thread(), thread({ cwd: '/elsewhere' })];
  expect((await follow().evidence(pid)).status.sessionId).toBe(process.platform === 'linux' ? own.id : null);
  thread();
  expect((await follow().evidence(pid)).status.sessionId).toBeNull();
});

test('a hand-started session has exited only if its lock went with it', async () => {
  const { thread, holding, follow } = makeHome();
  const own = thread();
  const followers = [follow(), follow({ folder: '/round' })];
  const exited = (pid) => Promise.all(followers.map(async (one) => (await one.evidence(pid)).status.exited));
  await exited(await holding(own));
  expect(await exited(null)).toEqual([false, false]);
  fs.rmSync(own.lock);
  expect(await exited(null)).toEqual([true, false]);
});

test('of a long rollout only the end is read, and old replies are returned once', async () => {
  const { thread, follow } = makeHome();
  const own = thread();
  const old = Date.now() - hours(5);
  const filler = record('world_state', { text: 'x'.repeat(1000) }, old);
  own.add(prompt(old), ...Array(3000).fill(filler), reply(own.id, 'before', old));
  own.add(reply(own.id, 'since', Date.now() - hours(0.5)));
  const follower = follow({ sessionId: own.id });
  expect((await follower.evidence(null)).records).toEqual([]);
  expect([(await follower.replies()).length, (await follower.replies()).length]).toEqual([1, 0]);
});

test('a plan whose first window is the weekly one has no five-hour figure', async () => {
  const { thread, follow } = makeHome();
  const own = thread();
  const primary = { used_percent: 41, window_minutes: 10_080, resets_at: 1_800_000_000 };
  own.add(record('event_msg', { type: 'token_count', rate_limits: { primary, secondary: null } }));
  const weekly = { usedPercent: 41, resetsAt: 1_800_000_000_000 };
  expect(await follow({ sessionId: own.id }).allowance()).toMatchObject({ fiveHour: null, weekly });
});

test('only a thread with a rollout can be resumed, and only a listed repository is trusted', async () => {
  const { home, env, thread } = makeHome();
  const ids = [thread().id, crypto.randomUUID()];
  expect(await Promise.all(ids.map((id) => codex.canResume(id, env)))).toEqual([true, false]);
  expect(await codex.trusts(home, env)).toBe(false);
  fs.writeFileSync(path.join(home, 'config.toml'), `[projects]\n'${home}' = { trust_level = "trusted" }`);
  expect([await codex.trusts(home, env), await codex.trusts(`${home}/other`, env)]).toEqual([true, false]);
});

test('the fast tier is known though it was chosen long before the part that is read', async () => {
  const { thread, follow } = makeHome();
  const { id, add } = thread();
  const longAgo = Date.now() - hours(2);
  const choose = (service_tier, at) =>
    record('event_msg', { type: 'thread_settings_applied', thread_settings: { service_tier } }, at);
  add(choose('priority', longAgo), ...Array(3000).fill(record('response_item', { text: 'x'.repeat(1000) }, longAgo)));
  add(reply(id, 'a'), choose(undefined), reply(id, 'b'));
  expect((await follow({ sessionId: id }).replies()).map(({ model }) => model)).toEqual(['gpt+fast', 'gpt']);
});

test('a thread that reports usage windows is on a subscription', async () => {
  const { thread, follow } = makeHome();
  const { id, add } = thread();
  add(record('event_msg', { type: 'token_count', rate_limits: { primary: { used_percent: 3 } } }));
  expect(await follow({ sessionId: id }).onSubscription()).toBe(true);
});
