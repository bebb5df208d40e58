import fc from 'fast-check';
import { expect, test } from 'vitest';
import { failureOf } from './failures.ts';
import { progress } from './progress.ts';
import { holdsOnly, read, why } from './read.ts';
import { CAPTURES, rewritten, shown, withRecordsOf } from './samples.fixture.ts';
import { SCREEN_RULES } from './screen-rules.ts';

const FAILED = shown('http-500-final');
const ACTION_REQUIRED = { title: '[ ! ] Action Required | repo' };
const ONE_ROW_DOWN = { cursorY: 21 };
const TYPES = { mayType: true };

const READINGS = [
  ['exit_message', shown('exited', { dead: false }), { state: 'session_ended' }],
  ['question', shown('question'), { state: 'question' }],
  ['trust_dialog', shown('dialog-trust'), { reason: 'trust_dialog', dismissKey: null }],
  ['permission_prompt', shown('approval-command', { title: '' }), { state: 'permission_prompt' }],
  ['permission_prompt', shown('approval-patch'), { state: 'permission_prompt' }],
  ['permission_prompt', shown('perm-codex-mcp'), { state: 'permission_prompt' }],
  ['action_required', shown('status-panel', ACTION_REQUIRED), { state: 'permission_prompt' }],
  ['status_panel', shown('status-panel'), { reason: 'read_only_panel', dismissKey: 'Escape' }],
  ['other_panel', shown('dialog-model-migration'), { reason: 'unlisted_dialog', dismissKey: null }],
  ['other_panel', shown('dialog-warnings'), { reason: 'unlisted_dialog', dismissKey: null }],
  ['status_line', shown('http-500-retrying', { title: '' }), { state: 'working' }],
  ['interrupt_hint', shown('working-streaming', { title: '' }), { state: 'working' }],
  ['title_spinner', shown('http-500-final', { title: '⠋ repo' }), { state: 'working' }],
  ['waiting_title', shown('question-async-idle', ACTION_REQUIRED), { state: 'question' }],
  ['shortcuts_panel', shown('shortcuts-panel'), { reason: 'read_only_panel', dismissKey: 'Escape' }],
  ['interrupted', shown('interrupted'), { state: 'interrupted', ...TYPES }],
  ['interrupted', CAPTURES.resumed, { state: 'interrupted', ...TYPES }],
  ['error_banner', FAILED, { reason: 'server_error', retryable: true, ...TYPES }],
  ['error_banner', shown('stream-cut-final'), { reason: 'cut_off', retryable: true, ...TYPES }],
  ['error_banner', shown('api-codex-short-throttle'), { reason: 'rate_limited', retryable: true, ...TYPES }],
  ['error_banner', shown('http-401-final'), { reason: 'login_needed', retryable: false, ...TYPES }],
  ['error_banner', shown('usage-limit-final'), { resetsAt: Date.parse('2026-12-25T07:15Z'), ...TYPES }],
  [
    'error_banner',
    rewritten(shown('http-500-final', ONE_ROW_DOWN), 'errors.', 'errors.\n  └ Tip: Log in with /login.'),
    { retryable: true, ...TYPES },
  ],
  [
    'input_box',
    rewritten(shown('idle-after-turn', ONE_ROW_DOWN), 'Fixed it.', 'It said:\n  1 background terminal running · /ps'),
    TYPES,
  ],
  ['background_count', shown('background-terminal-idle'), { state: 'background', ...TYPES }],
  ['input_box', shown('decoy-error-in-shell-output'), { state: 'idle', ...TYPES }],
  ['input_box', shown('decoy-prompt-in-answer'), { state: 'idle', ...TYPES }],
  ['input_box', shown('decoy-working-in-answer'), { state: 'idle', ...TYPES }],
  ['input_box', shown('decoy-prompt-in-draft'), { state: 'idle' }],
  ['dead_pane', CAPTURES.killed, { state: 'session_ended' }],
  ['turn_open', withRecordsOf('working', shown('idle-after-turn')), { state: 'working' }],
  ['turn_over', withRecordsOf('idle-after-turn', FAILED), { state: 'idle', ...TYPES }],
  ['failure_recorded', CAPTURES['usage-limit-final'], { resetsAt: Date.parse('2026-12-25T07:15:09Z'), ...TYPES }],
  ['failure_recorded', CAPTURES['insufficient-quota-final'], { reason: 'credit_spent', resetsAt: null, ...TYPES }],
  ['failure_recorded', CAPTURES['context-length-final'], { reason: 'prompt_too_long', retryable: false, ...TYPES }],
];

test.each(READINGS)('%s reads its sample (%#)', (rule, capture, meaning) => {
  expect(read(capture)).toMatchObject({ mayType: false, ...meaning, rule });
  expect(why(rule)).not.toBe(why('no_rule'));
});

test('no rule lacks a sample', () => {
  expect(READINGS.map(([rule]) => rule)).toEqual(expect.arrayContaining(SCREEN_RULES.map(({ name }) => name)));
});

test.each([
  ['a draft', shown('draft')],
  ['a draft of one newline', rewritten(FAILED, 'to do anything', 'to do anything\n')],
  ['copy mode', shown('http-500-final', { inMode: true })],
  ['a cursor outside the box', shown('http-500-final', { cursorY: 0 })],
  ['the transcript browser, where Enter rewinds', { ...shown('browsing'), pane: undefined }],
  ['a shell’s prompt under what Codex left', { ...FAILED, screen: `${FAILED.screen}dev@box:~$ ` }],
  ['an error on screen while the rollout has a turn open', withRecordsOf('working', FAILED)],
  ['a recorded error that the screen does not show', withRecordsOf('http-500-final', shown('idle-after-turn'))],
  ['an empty screen', { ...FAILED, screen: '' }],
])('nothing is typed into %s', (_, capture) => {
  expect(read(capture).mayType).toBe(false);
});

test.each([
  ['the title spins', shown('status-panel', { title: '⠋ repo' })],
  ['the rollout has a turn open', withRecordsOf('working', shown('shortcuts-panel'))],
  ['the pane is in copy mode', shown('status-panel', { inMode: true })],
])('a panel gets no Esc while %s', (_, capture) => {
  expect(read(capture)).toMatchObject({ state: 'dialog', dismissKey: null });
});

test.each([
  ['Something new went wrong', 'request_rejected', false],
  ['unexpected status 400 Bad Request: rate limit field is wrong', 'request_rejected', false],
  ['stream disconnected before completion: Your input exceeds the context window', 'prompt_too_long', false],
  ['unexpected status 502 Bad Gateway: check your API key', 'server_error', true],
])('“%s” is %s', (text, reason, retryable) => {
  expect(failureOf(text, { now: 0, timeZone: 'UTC' })).toMatchObject({ reason, retryable });
});

test('Enter is allowed only on exactly the pasted line, and not on a file mention', () => {
  const holds = (line, draft = line) => holdsOnly(rewritten(shown('draft'), 'please also upd', draft), line);
  expect([holds('Go on.'), holds('Go on.', 'half Go on.'), holds('Read @a')]).toEqual([true, false, false]);
});

test('a question is seen in the rollout, on the screen alone, and from the question tool', () => {
  const [idle, question] = [CAPTURES['idle-after-turn'], 'Shall I push it?'];
  const recorded = { ...idle, records: JSON.parse(JSON.stringify(idle.records).replaceAll('Fixed it.', question)) };
  const onScreen = rewritten(shown('idle-after-turn'), 'Fixed it.', question);
  const captures = [recorded, onScreen, CAPTURES['question-async-idle'], idle, CAPTURES['http-500-final']];
  expect(captures.map((one) => progress(one).endsWithQuestion)).toEqual([true, true, true, false, false]);
});

test('a timer and a retry count are not progress, and new words are', () => {
  const retrying = shown('http-500-retrying');
  const same = (from, to) => progress(rewritten(retrying, from, to)).fingerprint === progress(retrying).fingerprint;
  expect([same('10s', '11s'), same('3/5', '4/5'), same('failing', 'other')]).toEqual([true, true, false]);
});

test('Esc is an interruption, and a resume after a kill is not', () => {
  expect([CAPTURES.interrupted, CAPTURES.resumed].map((one) => progress(one).interrupted)).toEqual([true, false]);
});

test('no capture crashes the reader, and none allows a key unless the session is at rest', () => {
  const samples = Object.values(CAPTURES);
  const row = fc.oneof(
    fc.constantFrom(...samples.flatMap(({ screen }) => screen.split('\n'))),
    fc.string({ unit: 'binary' }),
  );
  const known = fc.constantFrom(...samples.flatMap(({ records = [] }) => records));
  const damaged = fc
    .tuple(known, fc.constantFrom('type', 'error', 'rate_limits', 'item', 'last_agent_message'), fc.jsonValue())
    .map(([record, field, value]) => ({ ...record, payload: { ...record.payload, [field]: value } }));
  const damage = fc.record({
    at: fc.nat(24),
    cut: fc.nat(6),
    rows: fc.array(row),
    records: fc.array(fc.oneof(known, damaged, fc.jsonValue())),
    status: fc.jsonValue(),
    timeZone: fc.oneof(fc.constant('UTC'), fc.string()),
  });
  const property = fc.property(fc.constantFrom(...samples), damage, (sample, { at, cut, rows, ...rest }) => {
    const capture = {
      ...sample,
      ...rest,
      screen: sample.screen
        .split('\n')
        .toSpliced(at, cut, ...rows)
        .join('\n'),
    };
    const { state, mayType } = read(capture);
    expect(!mayType || ['idle', 'background', 'interrupted', 'api_error', 'quota'].includes(state)).toBe(true);
    expect(progress(capture).fingerprint).toHaveLength(16);
  });
  fc.assert(property, { seed: 177, numRuns: 500 });
});
