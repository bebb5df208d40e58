import { expect, test } from 'vitest';
import { gateOf, stoppedAs, verificationOf } from '../../packages/core/proof.fixture.ts';
import { workingTask } from '../../packages/core/round.fixture.ts';
import { withholdContent } from './withhold.ts';

const red = verificationOf([gateOf('test', 'failed', { output: 'a customer’s address' })]);
const task = { ...workingTask(), ...stoppedAs('breaker', 'iterations', red) };

test.each([
  { type: 'entries', entries: [{ event: { type: 'task', task } }] },
  { type: 'snapshot', snapshot: { tasks: [task], incidents: [] } },
])('gate output that was kept while content was shipped is left out of $type once it is not', (message) => {
  const sent = (ships) => JSON.stringify(withholdContent(message, () => ships));
  expect(sent(true).match(/customer/g)).toHaveLength(2);
  expect(JSON.parse(sent(false))).toEqual(JSON.parse(sent(true).replaceAll('"a customer’s address"', 'null')));
});
