import { expect, test } from 'vitest';
import { incidentChip } from './chips.ts';
import { changesFor } from './incident-changes.ts';
import { describeTrouble } from './incident-wording.ts';
import { stalledMs } from './receipt.ts';
import { minutes } from './time.ts';

function escalate(incident, trouble, now) {
  const decision = { verdict: 'escalate', trouble: { resetsAt: null, ...trouble } };
  return changesFor(decision, { incident, actions: [] }, { id: 'i1', excerpt: null }, now).at(-1).incident;
}
const prompt = (id) => ({
  ...{ kind: 'permission_prompt', reason: 'permission_prompt' },
  prompt: { id, text: 'ls', doubts: [], answer: null },
});

test('every prompt of a long series counts as time lost', () => {
  let incident = null;
  for (let count = 1; count <= 30; count++) incident = escalate(incident, prompt(`p${count}`), minutes(count));
  expect(stalledMs(incident, null, { from: 0, to: minutes(31) })).toBe(minutes(30));
  expect(incident).toMatchObject({ since: minutes(30), earlier: [{ since: minutes(1) }] });
});

test('a session at rest after a Deny is not called silent', () => {
  const asked = escalate(null, prompt('p1'), 1);
  const answered = { ...asked, prompt: { ...asked.prompt, answer: { choice: 'deny', by: 'Owner' } } };
  const denied = escalate(answered, { kind: 'silent', reason: 'interrupted' }, 2);
  expect(incidentChip(denied).text).toBe('Denied · needs you');
  expect(describeTrouble(denied)).toMatch(/^permission prompt · Owner denied its request/);
});
