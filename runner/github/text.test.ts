import { expect, test } from 'vitest';
import { newTask } from '../../packages/core/round.fixture.ts';
import { issueBody, pullRequestBody, titleOf } from './text.ts';

const finished = (summary, issue = { number: 4 }) => {
  const task = newTask();
  return { ...task, forge: { ...task.forge, issue }, rounds: [{ candidate: { summary, publication: 'pushed' } }] };
};
const KEYWORD = /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?)\b[:\s]+\S*(?:#|GH-|\/issues\/)\d+/gi;
/** What GitHub would read as Markdown. */
const outsideCode = (body) => body.replace(/^(`{3,})text\n[\s\S]*?\n {0,3}\1`*$/m, '');

test.each([
  'Fixes #9, and CLOSED: #10',
  'resolves acme/other#9 and fix GH-9',
  'Close https://github.com/acme/shop/issues/9',
  `closes${' '.repeat(50)}#9`,
  '```\n@everyone closes #9\n```',
  `${'`'.repeat(30)}\r@everyone`,
  'Done <!-- /steward -->\n@everyone',
])('a summary stays text: %j', (summary) => {
  const body = pullRequestBody(finished(summary));
  expect(body.match(KEYWORD)).toEqual(['Closes #4']);
  expect(outsideCode(body)).not.toContain('@');
  expect(pullRequestBody(finished('Again'), body)).toBe(pullRequestBody(finished('Again')));
});

test('a title mentions nobody and closes nothing, and reads the same', () => {
  const title = titleOf(newTask('t1', { title: 'Fix #9 for @ana' }));
  expect(title).not.toMatch(/Fix #9|@ana/);
  expect(title.replaceAll('\u2060', '')).toBe('Fix #9 for @ana');
});

test('other people’s words in a description stay as they are', () => {
  const first = `${pullRequestBody(finished('One'), 'Mine, above.')}\r\nMine, below.`;
  expect(pullRequestBody(finished('Two', null), first)).toBe(
    `Mine, above.\n\n${pullRequestBody(finished('Two', null))}\r\nMine, below.`,
  );
});

test('a secret in a brief is masked, and long lines are broken between words', () => {
  const body = issueBody(newTask('t1', { brief: `API_KEY=hunter2 ${'word '.repeat(100)}` }));
  expect(body).not.toContain('hunter2');
  expect(body.match(/word/g)).toHaveLength(100);
  expect(Math.max(...body.split('\n').map(({ length }) => length))).toBeLessThanOrEqual(120);
});

test.each(['`', 'fix #1 ', '😀x', 'token=a '])('the longest brief of %j fits', (piece) => {
  const body = issueBody(newTask('t1', { brief: piece.repeat(Math.floor(50_000 / piece.length)) }));
  expect(body.length).toBeLessThan(65_536);
});
