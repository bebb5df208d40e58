import { expect, test } from 'vitest';
import { closesWithQuestion } from './question.ts';

test.each([
  'Done.\n\nShall I open a pull request?',
  '**Keep `fetchAll`?**',
  'Which do you prefer?\n\n1. Rename it\n2. Keep it\n\nLet me know.',
  'Do you want me to drop the table? It holds no rows.',
  'Should I run this?\n\n```sh\nrm -r build\n```',
  'Two things:\n\n- Which region?\n- Which size?',
  'これでよろしいですか？',
])('“%s” asks', (reply) => {
  expect(closesWithQuestion(reply)).toBe(true);
});

test.each([
  '',
  'Why did it fail? The cache was stale.',
  'Should I have used a map?\n\nNo. The list is short, and it is done.',
  'The pattern is now `colou?`',
  'Fixed:\n\n```rust\nread(path)?\n```',
  'See https://example.com/search?',
  'The dialog now says "Do you want to leave?"',
  '> Can you fix it?',
  '## What did you ask for?\n\n- A parser',
])('“%s” does not', (reply) => {
  expect(closesWithQuestion(reply)).toBe(false);
});
