import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { read } from './read.ts';
import { redrawn, screenOf } from './samples.fixture.ts';
import { SCREEN_RULE_NAMES } from './screen-rules.ts';
import { WHY, why } from './why.ts';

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

test('every rule has a sentence of its own', () => {
  const sources = ['read.ts', 'screen-rules.ts'].map((name) => readFileSync(new URL(name, import.meta.url), 'utf8'));
  const rules = [...SCREEN_RULE_NAMES, ...sources.join().match(/(?<=rule: ')\w+/g)];
  expect(new Set(rules.map(why))).toEqual(new Set(Object.values(WHY)));
  expect(new Set(rules).size).toBe(new Set(rules.map(why)).size);
});

const RULE = '─'.repeat(60);
const under = (prompt, text) => ({
  ...error,
  pane: undefined,
  screen: `❯ ${prompt}\n  ⎿  ${text}\n\n${RULE}\n❯ \n${RULE}\n`,
});

test.each([
  ['Opus is experiencing high load, please use /model to switch to Sonnet', 'server_error'],
  ['API Error: Request failed (HTTP 502)', 'server_error'],
  ['API Error: 408', 'network_error'],
  ['API Error: Can’t reach the API server', 'network_error'],
  ['API Error: The response stopped arriving.', 'cut_off'],
  ['API Error: 429 You have reached your per-minute rate limit', 'rate_limited'],
  ['API Error: 429 {"error":{"message":"Usage limit reached for 5 hour."}}', 'usage_limit'],
  ['Opus 4.5 weekly limit reached ∙ resets Oct 9, 10am', 'usage_limit'],
  ['Spending cap reached resets 5pm', 'credit_spent'],
  ['Your usage allocation has been disabled by your admin', 'credit_spent'],
  ['Your ANTHROPIC_API_KEY belongs to a disabled organization', 'login_needed'],
  ['Could not resolve authentication method', 'login_needed'],
  ['Image was too large. Double press esc to go back', 'prompt_too_long'],
  ['Claude Opus is not available with the Claude Pro plan', 'model_not_found'],
  ['PDF is password protected', 'request_rejected'],
])('under a prompt, %s is %s', (text, reason) => {
  expect(read(under('run the tests', text)).reason).toBe(reason);
});

test.each([
  ['/mcp', 'Failed to connect to github', 'idle'],
  ['look at @logs/network-error.txt', 'Read logs/network-error.txt (3 lines)', 'idle'],
  ['run the tests', 'Retrying in 4s · attempt 3/10', 'working'],
  ['run the tests', 'Unable to connect to API (ECONNRESET)\n     Retrying in 4s · attempt 3/10', 'working'],
])('under %s, %s is no error', (prompt, text, state) => {
  expect(read(under(prompt, text)).state).toBe(state);
});

test('an error that a tool printed is not the CLI’s', () => {
  const printed = redrawn(screenOf('none-self-retry-old'), /❯ run.*\n.*/, '● Bash(cat log)\n  ⎿  API Error: 500');
  expect(read(printed).state).toBe('idle');
});

test('a screen that no rule knows is unknown', () => {
  expect(read({ ...error, screen: '' })).toMatchObject({ state: 'unknown', mayType: false });
});
