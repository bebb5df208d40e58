import { readCapture } from '@steward/agents';
import { expect, test } from 'vitest';
import { SAMPLES, sample } from '../../packages/agents/claude/samples.fixture.ts';
import { redactCapture, redactScreen } from './redact-capture.ts';

const KEY = 'sk-ant-madeUp0123456789madeUp0123456789';

test.each([
  ['in colours', `key \u001b[31m${KEY.slice(0, 9)}\u001b[0m${KEY.slice(9)} ok`, 'key \u001b[31m[redacted]\u001b[0m ok'],
  [
    'that wraps',
    `● The key that I found is ${KEY.slice(0, 14)}\n  ${KEY.slice(14)}\n`,
    '● The key that I found is [redacted]\n  [redacted]\n',
  ],
  ['in a link', '\u001b]8;;https://dev:madeUp@example.com\u001b\\here\u001b]8;;\u001b\\', 'here'],
  ['with no end', '  -----BEGIN PRIVATE KEY-----\n  madeUp\n───\n❯ go', '  [redacted]\n  [redacted]\n───\n❯ go'],
])('a secret %s is taken off the screen, which keeps its rows', (_, screen, redacted) => {
  expect(redactScreen({ screen, pane: { width: 40 } })).toBe(redacted);
});

test('secrets leave every part of a capture, and long strings are cut', () => {
  const error = sample('api-500-final');
  const redacted = redactCapture({
    ...error,
    pane: { ...error.pane, title: KEY },
    status: { name: KEY },
    records: [{ password: 'madeUp', text: `${'x '.repeat(5000)}${KEY}`, input_tokens: 5 }],
    hooks: [{ at: error.now, payload: { prompt: `use ${KEY}` } }],
  });
  expect(JSON.stringify(redacted)).not.toContain('madeUp');
  expect([redacted.records[0].text.length, redacted.records[0].input_tokens]).toEqual([2000, 5]);
});

test('a redacted capture reads as it did', () => {
  for (const one of SAMPLES) {
    const capture = { ...one, agent: 'claude', screen: one.screen.replace(/(● .*)/, `$1 ${KEY}`) };
    expect(readCapture(redactCapture(capture), [])).toEqual(readCapture(capture, []));
  }
});
