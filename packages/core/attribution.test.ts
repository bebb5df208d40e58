import { expect, test } from 'vitest';
import { attributionIn } from './attribution.ts';

const person = 'Test User <user@example.com>';
const commit = (body) => ({ message: `Fix the parser\n\n${body}\n`, author: person, committer: person });

test.each([
  'Co-Authored-By: Claude <noreply@anthropic.com>',
  'co-authored-by:Claude<noreply@anthropic.com>',
  'Co-Authored-By: Claude Opus 4.6 (1M context) <noreply@anthropic.com>',
  'Co-Authored-By: Claude Sonnet 4.5 <bot@example.com>',
  'Co-Authored-By: Anthropic <noreply@anthropic.com>',
  'Co-Authored-By: Claude',
  'Co-authored-by: claude[bot] <1+claude[bot]@users.noreply.github.com>',
  'Assisted-By: Claude Code',
  'Signed-off-by: Claude <noreply@anthropic.com>',
  'Claude-Session: https://claude.ai/code/session_01EXAMPLE',
  'https://claude.ai/code/session_01EXAMPLE',
  '🤖 Generated with [Claude Code](https://claude.com/claude-code)',
  'Generated with Claude Code',
  '* Co-Authored-By: Claude <noreply@anthropic.com>',
])('holds %s', (line) => {
  expect(attributionIn(commit(line))).toBe(line);
  expect(attributionIn(commit(`Squashed:\r\n\r\n    ${line}\r\n\r\n* second part`))).toBe(line);
});

test.each([
  'Co-authored-by: Claude Exemple <claude@example.fr>',
  'Co-authored-by: Claude <claude@example.fr>',
  'Co-authored-by: Jean-Claude Exemple <jc@example.fr>',
  'Signed-off-by: Claudette Example <claudette@example.com>',
  'Co-authored-by: Claude Exemple <claude.exemple@anthropic.com>',
  'Co-authored-by: dependabot[bot] <1+dependabot[bot]@users.noreply.github.com>',
  'Update CLAUDE.md',
  'Detect Claude Code dialogs',
  'The hook looks for a "Co-Authored-By: Claude" line in each new commit.',
  '"Generated with Claude Code" is matched too.',
  'Document the Claude-Session: trailer',
  'Written by Claude Exemple',
  'Generated with openapi-generator 7.',
])('lets through %s', (line) => {
  expect(attributionIn(commit(line))).toBeNull();
});

test('holds a commit that Claude authored or committed', () => {
  const claude = 'Claude <noreply@anthropic.com>';
  expect(attributionIn({ ...commit(''), author: claude })).toBe(`Author: ${claude}`);
  expect(attributionIn({ ...commit(''), committer: claude })).toBe(`Committer: ${claude}`);
  expect(attributionIn({ ...commit(''), author: 'Claude Exemple <claude@example.fr>' })).toBeNull();
});

test('finds a trailer after megabytes of awkward text', () => {
  const line = 'Co-Authored-By: Claude <noreply@anthropic.com>';
  expect(attributionIn(commit(`${'a-'.repeat(1e6)}\n${' '.repeat(1e6)}${line}`))).toBe(line);
});
