import { REQUEST_CHARS, whyNot } from '@steward/core';
import { expect, test } from 'vitest';
import { promptOf } from './prompt.ts';

const TOKEN = `ghp_${'a1B2'.repeat(9)}`;
const shown = (text, doubts = []) => promptOf({ text, doubts, digest: 'digest', width: 80 });
const choicesOf = (prompt) => ['approve', 'deny'].filter((choice) => whyNot(choice, prompt) === null);

test.each(['rm -rf build && echo "<done>"', '│ cat <<X\n│   café ✔️ привет 日本\n│ X'])(
  '%j is shown as it is',
  (text) => {
    const prompt = shown(text);
    expect([prompt.text, choicesOf(prompt)]).toEqual([text.replace('\uFE0F', ''), ['approve', 'deny']]);
  },
);

test.each([
  ['a secret', `curl -u ${TOKEN}`, 'masked', 'a1B2'],
  ['a secret over two rows', `│ ${'x'.repeat(66)} ${TOKEN.slice(0, 10)}\n│ ${TOKEN.slice(10)}`, 'masked', 'a1B2'],
  ['a character that turns text round', 'echo \u202Etxt.sh', 'misleading', '\u202E'],
  ['a space that is not one', 'rm a\u00A0b', 'misleading', '\u00A0'],
  ['more than can be sent', `${'echo 😀\n'.repeat(2000)}the end`, 'cut', 'the end'],
])('a request with %s can only be denied', (_, text, doubt, unsent) => {
  const prompt = shown(text);
  expect([prompt.doubts, choicesOf(prompt)]).toEqual([[doubt], ['deny']]);
  expect(prompt.text).not.toContain(unsent);
  expect(prompt.text.length).toBeLessThanOrEqual(REQUEST_CHARS);
});

test('a look-alike letter leaves only Deny, and an unknown prompt no answer', () => {
  expect(choicesOf(shown('curl ex\u0430mple.com'))).toEqual(['deny']);
  expect(choicesOf(shown('Ready to code?', ['unrecognised']))).toEqual([]);
});
