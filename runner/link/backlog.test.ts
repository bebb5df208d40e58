import { expect, test } from 'vitest';
import { outdatedIn } from './backlog.ts';

const incident = (id, change) => ({ type: 'incident', change, incident: { id } });
const task = (id) => ({ type: 'task', task: { id } });
const checkout = (projectId) => ({ type: 'checkout', checkout: { projectId } });

test.each([
  ['an escalation that was resolved', [incident('a', 'escalated'), incident('a', 'resolved')], [0]],
  ['one that escalated for another reason', [incident('a', 'escalated'), incident('a', 'escalated')], [0]],
  ['one that only gained details', [incident('a', 'escalated'), incident('a', 'acted'), incident('a', 'updated')], []],
  ['one beside another that was resolved', [incident('a', 'escalated'), incident('b', 'resolved'), task('a')], []],
  [
    'each but the last word on a task or a checkout',
    [task('a'), checkout('a'), task('b'), task('a'), checkout('a')],
    [0, 1],
  ],
])('what is outdated of %s', (_, events, outdated) => {
  expect([...outdatedIn(events.map((event, seq) => ({ seq, event })))].sort()).toEqual(outdated);
});
