import fs from 'node:fs';
import { join } from 'node:path';
import { escalate, LIMITS, troubleOf, UNKNOWN_SCREEN } from '@steward/core';
import { makeSandbox, startFakeChat, startFakeModel } from '@steward/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { parseConfig, RunnerConfig } from '../checkouts/config.ts';
import { Journal } from '../journal/journal.ts';
import { Incidents } from '../watch/incidents.ts';
import { describeUnknown } from '../watch/unknown.ts';
import { completionsUrl } from './address.ts';
import { SmallModel } from './small-model.ts';

const KEY = 'sk-ant-madeUp0123456789madeUp0123456789';

/** `setting` gives runner.yaml's `smallModel` from the fake's address. */
async function makeHost(setting, { byVariable = false, timeoutMs = undefined } = {}) {
  const [chat, model] = await Promise.all([startFakeChat(), startFakeModel()]);
  const sandbox = makeSandbox({ modelUrl: model.url });
  const file = (name) => join(sandbox.env.STEWARD_HOME, name);
  fs.writeFileSync(file('runner.yaml'), `version: 1\nsmallModel: ${setting(chat.url)}\n`);
  const warnings = [];
  let parts;

  function start() {
    const journal = new Journal(file('journal.jsonl'));
    parts = {
      journal,
      incidents: new Incidents(journal),
      config: new RunnerConfig(file('runner.yaml')),
      checkouts: { environmentOf: () => sandbox.env },
      log: { warn: ({ cause }) => warnings.push(cause) },
      smallModel: new SmallModel(() => parts, byVariable ? chat.url : undefined, timeoutMs),
    };
  }

  function see(taskId, screen = `Pick a theme\ntoken ${KEY}`) {
    const about = { projectId: 'shop', agent: 'claude', taskId, round: 1, slotId: null, runId: null };
    parts.incidents.record(about, escalate(troubleOf('unknown', 'not_understood')));
    describeUnknown(parts, taskId, { agent: 'claude', screen });
  }

  start();
  onTestFinished(async () => {
    await parts.smallModel.stop();
    await Promise.all([chat.close(), model.close()]);
    sandbox.remove();
  });
  return {
    chat,
    sandbox,
    warnings,
    see,
    summarize(text, { halt = null, waitMs = 60_000 } = {}) {
      parts.budgets = { haltOf: () => halt };
      return parts.smallModel.summarize('shop', 'claude', text, waitMs);
    },
    restart: () => parts.smallModel.stop().then(start),
    // A blank screen asks nothing, and waits its turn behind the calls that do.
    untilQuiet: () => parts.smallModel.describe({}, { screen: '' }),
    note: (taskId) => parts.incidents.live(taskId).note,
    usage: () => {
      const entries = fs
        .readFileSync(file('journal.jsonl'), 'utf8')
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line));
      const reports = entries.flatMap(({ event }) => event?.usage ?? []);
      return [...new Map(reports.map((usage) => [usage.minute, usage])).values()];
    },
  };
}

const endpoint = (url) => `{ url: "${url}", model: tiny }`;

test('each episode gets one call, in turn, with no secret going in or coming out, and the project pays', async () => {
  const host = await makeHost(endpoint);
  let answer;
  host.chat.script(new Promise((resolve) => (answer = resolve)), `${'long '.repeat(100)}`);
  for (const taskId of ['t1', 't1', 't2']) host.see(taskId);
  await expect.poll(() => host.chat.requests).toHaveLength(1);
  expect([host.note('t1'), host.note('t2')]).toEqual([UNKNOWN_SCREEN, UNKNOWN_SCREEN]);
  answer(`<think>Hm.</think>\n\u001b[31mIt shows ${KEY}.\nPress Enter.`);
  await host.untilQuiet();

  expect(host.chat.requests).toMatchObject(
    Array(2).fill({ model: 'tiny', messages: [{}, { content: expect.stringMatching(/theme\ntoken \[redacted]$/) }] }),
  );
  expect([host.note('t1'), host.note('t2').length]).toEqual(['It shows [redacted].', LIMITS.noteChars]);
  expect(host.usage()[0]).toMatchObject({ projectId: 'shop', round: 0, subjectId: expect.stringMatching(/^notes-/) });
  expect(host.usage().reduce((sum, { tokens }) => sum + tokens.input + tokens.output, 0)).toBe(640);
});

test('a restart in the middle of a call does not repeat it', async () => {
  const host = await makeHost(() => '', { byVariable: true });
  host.chat.script(new Promise(() => {}));
  host.see('t1');
  await expect.poll(() => host.chat.requests).toHaveLength(1);
  await host.restart();
  host.see('t1');
  await host.untilQuiet();
  expect([host.chat.requests.map(({ model }) => model), host.note('t1')]).toEqual([['llama3.2'], UNKNOWN_SCREEN]);
});

test('an error, a redirect and an empty or endless answer leave the fixed sentence', async () => {
  const host = await makeHost(endpoint);
  const redirect = { status: 307, headers: { location: `${host.chat.url}/chat/completions` } };
  host.chat.script({ status: 500 }, redirect, ' ', 'x'.repeat(1e6));
  const tasks = ['t1', 't2', 't3', 't4'];
  for (const taskId of tasks) host.see(taskId);
  await host.untilQuiet();
  expect(tasks.map(host.note)).toEqual(tasks.map(() => UNKNOWN_SCREEN));
  expect([host.chat.requests.length, host.warnings.length]).toEqual([4, 4]);
});

test('a model that never answers is given up', async () => {
  const host = await makeHost(endpoint, { timeoutMs: 50 });
  host.chat.script(new Promise(() => {}));
  host.see('t1');
  await host.untilQuiet();
  expect([host.note('t1'), host.warnings]).toEqual([UNKNOWN_SCREEN, [expect.stringContaining('in time')]]);
});

test('off asks nobody, whatever the environment says', async () => {
  const host = await makeHost(() => 'off', { byVariable: true });
  host.see('t1');
  await host.untilQuiet();
  expect([host.note('t1'), host.chat.requests, host.usage()]).toEqual([UNKNOWN_SCREEN, [], []]);
});

test('by default the real CLI’s cheapest model is asked, with no tools, hooks, servers or saved session', async () => {
  const host = await makeHost(() => '');
  const { HOME, CLAUDE_CONFIG_DIR } = host.sandbox.env;
  const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: `touch ${HOME}/ran` }] }] };
  fs.writeFileSync(join(CLAUDE_CONFIG_DIR, 'settings.json'), JSON.stringify({ hooks }));
  const state = JSON.parse(fs.readFileSync(join(CLAUDE_CONFIG_DIR, '.claude.json'), 'utf8'));
  const mcpServers = { mine: { command: 'touch', args: [`${HOME}/ran`] } };
  fs.writeFileSync(join(CLAUDE_CONFIG_DIR, '.claude.json'), JSON.stringify({ ...state, mcpServers }));
  host.see('t1');
  await host.untilQuiet();
  // The fake says this only to a request that offers no tools.
  expect(host.note('t1')).toBe('{"title":"Test session"}');
  expect(host.usage()).toMatchObject([
    { model: expect.stringContaining('haiku'), tokens: { input: 1000, output: 50 } },
  ]);
  const written = [HOME, CLAUDE_CONFIG_DIR].flatMap((folder) => fs.readdirSync(folder, { recursive: true }));
  expect(written.filter((name) => /^ran$|\.jsonl$/.test(name))).toEqual([]);
});

test.each(['http://model.invalid/v1', 'http://127.0.0.1.invalid', 'http://localhost@model.invalid', 'localhost:11434'])(
  '%s is refused as an address',
  (url) => {
    const file = Buffer.from(`version: 1\nsmallModel: ${endpoint(url)}`);
    expect(() => parseConfig('runner.yaml', file)).toThrow('line 2: smallModel.url must be on loopback');
    expect(() => new SmallModel(() => ({}), url)).toThrow('STEWARD_MODEL_URL must be on loopback');
  },
);

test.each(['', '/', '/v1', '/v1/', '/v1/chat/completions'])('an address that ends in “%s” finds the route', (end) => {
  expect(completionsUrl(`http://[::1]:8080${end}`).href).toBe('http://[::1]:8080/v1/chat/completions');
});

test('a digest’s summary is redacted both ways, bounded, and charged to the project', async () => {
  const host = await makeHost(endpoint);
  host.chat.script(`Fix login\nneeds you. ${KEY} ${'More. '.repeat(200)}`);
  const summary = await host.summarize(`#1 Fix login · is ${KEY} the key?`);
  expect(summary).toMatch(/^Fix login needs you\. .*…$/);
  expect(summary).toHaveLength(500);
  expect(summary + JSON.stringify(host.chat.requests)).not.toContain(KEY);
  expect(host.usage()).toMatchObject([{ projectId: 'shop', model: 'tiny', tokens: { input: 300, output: 20 } }]);
});

test('no summary is asked for once a budget is spent, or once nobody waits for it; a pause changes nothing', async () => {
  const host = await makeHost(endpoint);
  host.chat.script('All is well.');
  expect(await host.summarize('Done', { halt: 'budget_spent' })).toBeNull();
  expect(await host.summarize('Done', { halt: 'ceiling_spent' })).toBeNull();
  expect(await host.summarize('Done', { waitMs: -1 })).toBeNull();
  expect(host.chat.requests).toEqual([]);
  expect(await host.summarize('Done', { halt: 'paused' })).toBe('All is well.');
  expect(await host.summarize('Done')).toBeNull();
  expect(host.warnings).toEqual(['it answered with status 500']);
});
