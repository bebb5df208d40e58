import { expect, test } from 'vitest';
import { read } from './read.ts';
import { redrawn, screenOf } from './samples.fixture.ts';
import { SCREEN_RULE_NAMES } from './screen-rules.ts';

const error = screenOf('api-500-final');

const ROWS = [
  ['exit_message', { ...screenOf('exited'), pane: undefined }, { state: 'session_ended' }],
  ['foreign_text', screenOf('none-shell-with-lookalike-prompt'), { state: 'unknown' }],
  ['question', screenOf('ask-user-question'), { state: 'question' }],
  ['trust_dialog', screenOf('dialog-trust'), { reason: 'trust_dialog', dismissKey: null }],
  ['permission_prompt', screenOf('permission-bash'), { state: 'permission_prompt' }],
  ['quota_menu', screenOf('quota-weekly'), { state: 'quota', resetsAt: Date.parse('2026-12-28T05:35Z') }],
  ['read_only_panel', screenOf('menu-usage'), { reason: 'read_only_panel' }],
  ['other_panel', screenOf('menu-model'), { reason: 'unlisted_dialog', dismissKey: null }],
  ['other_panel', screenOf('menu-config'), { reason: 'unlisted_dialog', dismissKey: null }],
  ['interrupt_hint', screenOf('working-streaming'), { state: 'working' }],
  ['spinner', screenOf('none-busy-without-esc-hint'), { state: 'working' }],
  ['retry_countdown', screenOf('none-self-retry-old'), { state: 'working' }],
  ['survey', screenOf('dialog-safe-survey'), { reason: 'survey', dismissKey: '0' }],
  ['one_key_question', screenOf('dialog-decide-transcript-share'), { state: 'dialog', dismissKey: null }],
  ['quota_wait', screenOf('quota-5h'), { state: 'quota', resetsAt: Date.parse('2026-12-25T07:35Z') }],
  ['error_banner', error, { reason: 'server_error', retryable: true, mayType: true }],
  ['error_banner', screenOf('api-401'), { reason: 'login_needed', retryable: false, mayType: true }],
  ['error_banner', screenOf('api-retries-exhausted'), { reason: 'network_error', mayType: true }],
  ['error_banner', screenOf('quota-behind-task-list'), { state: 'quota' }],
  ['error_placeholder', redrawn(screenOf('api-401'), /Invalid.*/, 'New words'), { retryable: false, mayType: true }],
  ['interrupted', screenOf('interrupted-esc'), { state: 'interrupted', mayType: true }],
  ['background_count', screenOf('background-task-idle'), { state: 'background', mayType: true }],
  ['background_wait', screenOf('subagent-running'), { state: 'background', mayType: true }],
  ['input_box', screenOf('decoy-prose-api-error'), { state: 'idle', mayType: true }],
  ['input_box', screenOf('decoy-prose-permission'), { state: 'idle', mayType: true }],
];

test.each(ROWS)('%s reads its sample (%#)', (rule, capture, meaning) => {
  expect(read(capture)).toMatchObject({ rule, mayType: false, ...meaning });
});

test('every rule has a sample', () => {
  expect([...new Set(ROWS.map(([rule]) => rule))]).toEqual(SCREEN_RULE_NAMES);
});

test('an error that a tool printed is not the CLI’s', () => {
  const printed = redrawn(screenOf('none-self-retry-old'), /❯ run.*\n.*/, '● Bash(cat log)\n  ⎿  API Error: 500');
  expect(read(printed).state).toBe('idle');
});

test('a screen that no rule knows is unknown', () => {
  expect(read({ ...error, screen: '' })).toMatchObject({ state: 'unknown', mayType: false });
});
