import { expect, test } from 'vitest';
import { COMMIT, gateOf, stoppedAs, verificationOf } from '../../packages/core/proof.fixture.ts';
import { newTask } from '../../packages/core/round.fixture.ts';
import { issueBody, pullRequestBody, titleOf } from './text.ts';

const finished = (summary, issue = { number: 4 }) => {
  const task = newTask();
  return {
    ...task,
    forge: { ...task.forge, issue },
    rounds: [{ candidate: { commit: COMMIT, summary, publication: 'pushed' } }],
  };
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

const proven = (last) => ({ ...finished('Done'), ...stoppedAs('proven', 'gates_passed', last) });

test('a proof is shown without its output, and nothing in it is more than text', () => {
  const sly = 'a` | @everyone\n\ncloses #9 <!-- /steward -->';
  const gates = [gateOf('test', 'passed', { output: 'a private line' }), gateOf(sly, 'passed', { command: sly })];
  const verdicts = [{ name: sly, agent: 'codex', status: 'approved', reason: sly }];
  const task = proven(verificationOf(gates, { verdicts, editedTests: [sly] }));
  const body = pullRequestBody(task);
  expect(body).toContain('### Proven');
  expect(body).toContain('| `test` | `npm run test` | Passed | 0 | 2.4 s | `5d1e7a305d1e` |');
  expect(body).not.toContain('a private line');
  expect(body.match(KEYWORD)).toEqual(['Closes #4']);
  expect(outsideCode(outsideCode(body)).replace(/`[^`|\n]+`/g, '')).not.toContain('@');
  expect(pullRequestBody(task, body)).toBe(body);
});

test('a description proves only the commit that was pushed last', () => {
  const green = verificationOf([gateOf('test')]);
  const body = pullRequestBody(proven(green));
  const later = { ...green, candidate: 'e'.repeat(40) };
  const stopped = { ...finished('Done'), ...stoppedAs('breaker', 'iterations', later) };
  expect(pullRequestBody(stopped, body)).toBe(body);
  expect(pullRequestBody(proven(later))).not.toContain('Proven');
  const pushedAgain = {
    ...finished('Done'),
    rounds: [{ candidate: { commit: later.candidate, publication: 'pushed' } }],
  };
  expect(pullRequestBody(pushedAgain, body)).toContain('### Unverified');
  expect(pullRequestBody(pushedAgain, body)).not.toContain('Proven');
});
