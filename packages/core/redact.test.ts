import fc from 'fast-check';
import { expect, test } from 'vitest';
import { excerpt, redact } from './redact.ts';

const noise = 'a1B2c3D4'.repeat(5);
const keyLine = (edge) => `-----${edge} OPENSSH PRIVATE KEY-----`;

test.each([
  [`key sk-ant-api03-${noise} failed`, 'key [redacted] failed'],
  [`ghp_${noise}`, '[redacted]'],
  [`stw_${noise}`, '[redacted]'],
  [`AKIA${'A1'.repeat(8)}`, '[redacted]'],
  [`/bot123456789:AA${noise}/send`, '/bot[redacted]/send'],
  [`curl -H "Authorization: Basic ${noise}" host`, 'curl -H "Authorization: [redacted]" host'],
  [`sent Bearer ${noise}`, 'sent Bearer [redacted]'],
  ['postgres://app:p@ss@db/app', 'postgres://[redacted]@db/app'],
  [`eyJ${noise}.eyJ${noise}.${noise}`, '[redacted]'],
  [`a\n${keyLine('BEGIN')}\n${noise}\n${keyLine('END')}\nb`, 'a\n[redacted]\nb'],
  [`${keyLine('BEGIN')}\n${noise}`, '[redacted]'],
  [`${noise}\n${noise}\n${keyLine('END')}`, '[redacted]'],
  ['DB_PASSWORD="two words" npm test', 'DB_PASSWORD=[redacted] npm test'],
  ['export STRIPE_KEY=abc', 'export STRIPE_KEY=[redacted]'],
  ['/hook?access_token=abc&page=2', '/hook?access_token=[redacted]&page=2'],
  ['{"apiKey": "abcdef"}', '{"apiKey": [redacted]}'],
  [`x-api-key: ${noise}`, 'x-api-key: [redacted]'],
  ['login --password hunter2 --verbose', 'login --password [redacted] --verbose'],
])('masks %s', (text, masked) => {
  expect(redact(text)).toBe(masked);
  expect(redact(masked)).toBe(masked);
});

test.each([
  'SyntaxError: Unexpected token: }',
  'Use bearer authentication for the task-management-service-client',
  'max_tokens=4096 at commit 53f731e53f731e53f731e53f731e53f731e53f73',
  'git@example.com:team/app.git and https://example.com/@team/app',
  'if (token === expected) return',
])('leaves %s', (text) => {
  expect(redact(text)).toBe(text);
});

test('an excerpt is plain, compact text', () => {
  const screen = '\u001b[1mOne\u001b[0m  \r\n\n \n\n\u001b]8;;https://example.com\u001b\\two\u0000\ud83d\n\n';
  expect(excerpt(screen, 100)).toBe('One\n\ntwo');
});

test('a secret is masked even when colours split it or the cut would', () => {
  expect(excerpt(`sk-ant-\u001b[31m${noise} end`, 20)).toBe('[redacted] end');
});

test('an excerpt is the tail, never too long and never half a character', () => {
  expect(excerpt('start 😀😀', 3)).toBe('😀');
  const property = fc.property(fc.string({ unit: 'binary' }), fc.nat(12), (text, maxChars) => {
    const tail = excerpt(text, maxChars);
    expect(tail.length).toBeLessThanOrEqual(maxChars);
    expect(tail).not.toMatch(/\p{Cs}|\0/u);
  });
  fc.assert(property, { seed: 1 });
});

test.each(['a', ' ', 'a ', 'token', 'eyJ-', '://', '--', '\u001b]', '1'])('copes with a megabyte of %j', (unit) => {
  expect(excerpt(`${unit.repeat(1e6 / unit.length)}\nend`, 3)).toBe('end');
});
