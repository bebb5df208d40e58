/** A person's decisions about a card under a contract, from the API to the runner. */
import { expect, test } from 'vitest';
import { COMMIT, gateOf, loopAfter, stoppedAs, TREE, verificationOf } from '../../../packages/core/proof.fixture.ts';
import { endedRound, revise, roundOf } from './runner.fixture.ts';
import { shareSteward } from './steward.fixture.ts';

const steward = shareSteward();
const RED = verificationOf([gateOf('test', 'failed')]);

async function cardIn(kind, changes) {
  const task = await steward.runner.task(revise(await steward.startCard(steward.project, 'Fix login'), kind, changes));
  return { id: task.id, lastOrder: () => steward.runner.commandsFor(task).at(-1).order };
}

test('Approve and Reject name the tree that waits, and are refused for any other', async () => {
  const { tasks } = steward.owner;
  const { id, lastOrder } = await cardIn('ack_requested', {
    loop: loopAfter(RED, { pause: { tree: TREE, since: 0 } }),
    rounds: [roundOf({ phase: 'verifying' })],
  });
  for (const decide of [tasks.approve, tasks.reject]) {
    await expect(decide({ id, tree: COMMIT })).rejects.toThrow('no longer the work that waits');
  }
  await tasks.reject({ id, note: 'Not so' });
  expect(lastOrder()).toEqual({ verb: 'reject', tree: TREE, note: 'Not so' });
  await expect(tasks.approve(await cardIn('noted', {}).then(({ id }) => ({ id })))).rejects.toThrow('Nothing on this');
});

test('a grant carries its amounts, and is the only way on from a limit', async () => {
  const { tasks } = steward.owner;
  const failure = { cause: 'breaker', detail: 'It used up its budget.', output: null };
  const stopped = { ...stoppedAs('breaker', 'run_budget', RED), rounds: [endedRound('failed', failure)] };
  const { id, lastOrder } = await cardIn('failed', stopped);
  await expect(tasks.retry({ id })).rejects.toThrow(/grant/i);
  for (const wrong of [{ usd: -1 }, { iterations: 1.5 }, { dollars: 1 }]) {
    await expect(tasks.grant({ id, ...wrong })).rejects.toMatchObject({ status: 400 });
  }
  await tasks.grant({ id, usd: 2.5, note: 'Go on' });
  expect(lastOrder()).toEqual({ verb: 'grant', round: 1, more: { usd: 2.5 }, note: 'Go on' });
});
