import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { fail, startFakeModel } from '@steward/testkit';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { sample } from '../../packages/agents/claude/samples.fixture.ts';
import { readCaptures } from './capture-file.ts';
import { makeHost } from './steward.fixture.ts';

let model;
let host;
beforeAll(async () => {
  model = await startFakeModel();
  host = await makeHost({ modelUrl: model.url });
});
afterAll(() => host.remove().then(model.close));

const captureOf = (name) => ({ ...sample(name), agent: 'claude' });
const error = captureOf('api-500-final');
const linesOf = (...captures) => captures.map((capture) => JSON.stringify(capture)).join('\n');

function read(text) {
  const file = join(host.sandbox.root, 'captures.jsonl');
  fs.writeFileSync(file, text);
  return readCaptures(file);
}

test('explain prints one line for each capture, and leaves STEWARD_HOME empty', async () => {
  const input = linesOf(error, captureOf('quota-5h'), captureOf('menu-usage'));
  const { stdout } = await host.run(['explain', '--json', '-'], { input });
  expect(stdout.split('\n').map((line) => JSON.parse(line))).toMatchObject([
    { state: 'api_error', reason: 'server_error', rule: 'failure_recorded', mayType: true, retryable: true },
    { state: 'quota', mayType: false, resetsAt: expect.stringMatching(/^2026-12-25T07:35/) },
    { state: 'dialog', dismissable: true, why: expect.stringContaining('panel') },
  ]);
  expect(fs.readdirSync(host.sandbox.env.STEWARD_HOME)).toEqual([]);
});

test.each([
  ['{"agent":', 'it is not valid JSON'],
  ['7', 'it must be an object'],
  [linesOf({ ...error, screen: undefined }), 'screen is missing'],
  [linesOf({ ...error, agent: 'vim' }), 'agent must be one of claude, codex'],
  [linesOf({ ...error, now: '2026-01-31 09:00' }), 'now must be a time with its zone'],
  [linesOf({ ...error, timeZone: 'Nowhere' }), 'timeZone must be a zone'],
  [linesOf({ ...error, pane: { dead: 'no' } }), 'pane.dead must be true or false'],
])('a bad line is refused by its number (%#)', async (line, cause) => {
  await expect(read(`${linesOf(error)}\n\n${line}\n`)).rejects.toThrow(`line 3: ${cause}`);
});

test('a capture reads the same laid out by jq, in a list, or saved on Windows', async () => {
  const expected = await read(linesOf(error));
  for (const text of [JSON.stringify(error, null, 2), JSON.stringify([error]), `\ufeff${linesOf(error)}\r\n\r\n`]) {
    expect(await read(text)).toEqual(expected);
  }
});

test('a time may be written as `date` writes it', async () => {
  const [{ now }] = await read(linesOf({ ...error, now: '2026-01-31 09:00:00+0100' }));
  expect(now).toBe('2026-01-31T09:00:00+01:00');
});

test('capture finds a hand-started session’s files, redacts its secrets, and pipes into explain', async () => {
  const { env, makeRepository } = host.sandbox;
  const tmux = (...args) => execFileSync('tmux', ['-u', '-f', '/dev/null', ...args], { env, encoding: 'utf8' });
  model.conversation('Deploy with').script(fail(529));
  const start = 'claude "Deploy with ghp_madeUp0123456789madeUp"; true';
  tmux('new-session', '-d', '-s', 'work', '-c', makeRepository('app').path, start);
  tmux('new-session', '-d', '-s', 'plain', 'cat');
  await expect.poll(() => tmux('capture-pane', '-p', '-t', 'work')).toMatch(/ghp_madeUp[\s\S]*API Error/);

  const capture = async () => (await host.run(['capture', 'work:0.0', '--socket', 'default'])).stdout;
  await expect.poll(capture).toMatch(/"status":"idle".*isApiErrorMessage/);
  const input = await capture();
  expect(input).not.toContain('madeUp');
  expect((await host.run(['explain', '-'], { input })).stdout).toMatch(
    /^Reading +api_error \(server_error\)\nRule +failure_recorded\nWhy +Claude Code recorded/,
  );
  expect(await host.run(['capture', 'gone'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('neither'),
  });
  expect((await host.run(['capture', 'plain'])).stderr).toContain('add --agent');
});
