import { hours, minutes } from '@steward/core';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MOST_COLUMNS, MOST_ROWS, rowsOf } from '../screen.ts';
import { failureOf } from './failures.ts';
import { progress } from './progress.ts';
import { holdsOnly, read } from './read.ts';
import { later, redrawn, SAMPLES, sample, screenOf, withHooks } from './samples.fixture.ts';

const error = sample('api-500-final');
const withStatus = (capture, status) => ({ ...capture, status: { ...capture.status, ...status } });
const withPane = (capture, pane) => ({ ...capture, pane: { ...capture.pane, ...pane } });

test.each([
  ['a draft', screenOf('draft-half-typed')],
  ['a draft of spaces', withPane(screenOf('decoy-prose-api-error'), { cursorX: 4 })],
  ['a one-letter draft under the cursor', redrawn(error, /end a message to try again/, '')],
  ['shell mode', screenOf('input-shell-mode')],
  ['copy mode', withPane(error, { inMode: true })],
  ['a dead pane', withPane(error, { dead: true })],
  ['a shell under a dead CLI’s box', { ...error, screen: `${error.screen}\nKilled\n~/app $ ` }],
  ['a cursor outside the box', withPane(error, { cursorY: 0 })],
  ['vim’s normal mode', withStatus(error, { editorMode: 'vim' })],
  ['a prompt that is about to be drawn', withStatus(error, { status: 'waiting', waitingFor: 'permission prompt' })],
  ['a dialog that is about to be drawn', withStatus(error, { status: 'waiting', waitingFor: 'dialog open' })],
])('no line goes into %s', (_, capture) => {
  expect(read(capture).mayType).toBe(false);
});

test('the records tell a quoted error from a real one when the screen cannot', () => {
  const quoted = redrawn(sample('decoy-prose-api-error'), /✻.*/, '');
  expect(read({ ...quoted, hooks: [] }).state).toBe('idle');
  expect(read({ ...quoted, records: [] }).state).toBe('idle');
  expect(read(redrawn(error, /API Error/, 'New words'))).toMatchObject({ reason: 'server_error', mayType: true });
});

test('a subagent’s failure is not the session’s', () => {
  const failure = { hook_event_name: 'StopFailure', agent_id: 'a1', error: 'server_error' };
  expect(read(withHooks(sample('subagent-running'), failure)).state).toBe('background');
  expect(read(sample('subagent-api-error')).state).toBe('idle');
});

test('history that a resumed session replays is not its state', () => {
  const restarted = withHooks(error, { hook_event_name: 'SessionStart', source: 'resume' });
  expect(read(restarted).state).toBe('idle');
  expect(read(withStatus(error, { sessionSince: Date.parse(error.now) })).state).toBe('idle');
  expect(read(sample('resumed')).state).toBe('idle');
});

test('a wait in the background ends', () => {
  const waking = sample('scheduled-wakeup');
  for (const capture of [
    { ...waking, hooks: [] },
    { ...waking, records: [] },
  ]) {
    expect(read(later(capture, minutes(19))).state).toBe('background');
    expect(read(later(capture, minutes(22))).state).toBe('idle');
  }
  const task = redrawn(sample('background-task-idle'), / · 1 shell · /, ' · ');
  expect(read(later(task, hours(9))).state).toBe('background');
  expect(read(withStatus(task, { status: 'idle' })).state).toBe('idle');
  expect(read({ ...task, status: undefined }).state).toBe('background');
  expect(read(later({ ...task, status: undefined }, hours(2))).state).toBe('idle');
});

test('a listed dialog is closed only when its key can do nothing else', () => {
  const panel = sample('menu-usage');
  expect(read(panel).dismissKey).toBe('Escape');
  const risky = [
    screenOf('menu-usage'),
    withPane(panel, { inMode: true }),
    withHooks(panel, { hook_event_name: 'UserPromptSubmit', prompt: 'Go' }),
    withHooks(panel, { hook_event_name: 'PermissionRequest', agent_id: 'a1' }),
    redrawn(screenOf('dialog-safe-survey'), /^❯.*/m, '❯ wait'),
  ];
  expect(risky.map((capture) => read(capture).dismissKey)).toEqual(risky.map(() => null));
});

test('the box holds a line only when it holds all of it and nothing else', () => {
  const draft = screenOf('draft-half-typed');
  expect(holdsOnly(draft, 'wait, do not delete the')).toBe(true);
  expect(holdsOnly(draft, 'wait, do not')).toBe(false);
  expect(holdsOnly(draft, 'wait, do not delete the file')).toBe(false);
  expect(holdsOnly(withPane(draft, { inMode: true }), 'wait, do not delete the')).toBe(false);
  expect(holdsOnly(error, 'Send a message to try again')).toBe(false);
});

test.each([
  ['API Error: 400 messages.529.content.1: unexpected field', 'request_rejected'],
  ['API Error: Server is temporarily limiting requests (not your usage limit)', 'rate_limited'],
  ['API Error: Connection lost mid-response. The response above may be incomplete.', 'cut_off'],
  ["API Error: Claude's response exceeded the 128000 output token maximum.", 'cut_off'],
  ['API Error: 400 You have reached your specified API usage limits.', 'credit_spent'],
  ['API Error: 503 The authentication service is unavailable', 'server_error'],
  ["There's an issue with the selected model (claude-opus-5).", 'model_not_found'],
  ['Context limit reached · /compact or /clear to continue', 'prompt_too_long'],
  ['API Error: Something new', 'request_rejected'],
])('%s is %s', (text, reason) => {
  expect(failureOf(text, { now: 0, timeZone: 'UTC' }).reason).toBe(reason);
});

test('however large a screen is, the rules are given a bounded one', () => {
  const piece = fc.constantFrom(
    '\n',
    ' ',
    '─',
    '● ',
    '\u001b[',
    '\u001b]',
    '1;',
    '? ',
    '"',
    '```\n',
    '  ⎿  API Error ',
    '❯ 1. ',
  );
  const runs = fc.array(fc.tuple(piece, fc.constantFrom(1, 30, 20_000)), { maxLength: 8 });
  const property = fc.property(runs, (pieces) => {
    const screen = `${pieces.map(([text, count]) => text.repeat(count)).join('')}\n${error.screen}`;
    const rows = rowsOf(screen);
    expect(rows.length).toBeLessThanOrEqual(MOST_ROWS);
    expect(Math.max(...rows.map(({ text }) => text.length))).toBeLessThanOrEqual(MOST_COLUMNS);
    expect(read({ ...error, screen }).state).toBe('api_error');
    expect(progress({ ...screenOf('api-500-final'), screen }).endsWithQuestion).toBe(false);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test('no capture crashes the reader, and a dead pane never takes a key', () => {
  const rows = SAMPLES.flatMap(({ screen }) => screen.split('\n').filter(Boolean));
  const real = (field) => fc.constantFrom(...SAMPLES.flatMap((capture) => capture[field] ?? []));
  const damaged = (field) =>
    fc.tuple(real(field), fc.nat(), fc.jsonValue()).map(([value, at, junk]) => {
      const keys = Object.keys(value);
      return { ...value, [keys[at % keys.length]]: junk };
    });
  const captures = fc.record({
    now: fc.constantFrom(error.now, 'never'),
    timeZone: fc.constantFrom('UTC', 'Nowhere'),
    screen: fc.oneof(
      real('screen'),
      fc.array(fc.oneof(fc.constantFrom(...rows), fc.string({ unit: 'binary' }))).map((lines) => lines.join('\n')),
    ),
    pane: real('pane'),
    status: fc.oneof(real('status'), damaged('status'), fc.jsonValue()),
    records: fc.array(fc.oneof(real('records'), damaged('records'), fc.jsonValue())),
    hooks: fc.array(fc.oneof(real('hooks'), fc.record({ at: fc.constant(error.now), payload: fc.jsonValue() }))),
  });
  const property = fc.property(captures, (capture) => {
    expect(progress(capture).fingerprint).toHaveLength(16);
    const { mayType, dismissKey } = read(capture);
    expect(capture.pane.dead && Boolean(mayType || dismissKey)).toBe(false);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
