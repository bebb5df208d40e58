/** Counts a run's calls to agents into its state and the day's ledger, and says when the maker must stop. */
import { AGENTS, type Reply } from '@steward/agents';
import { type AgentName, addSpend, isOverBudget, ratesOf, refusalOf, type Stop, spendOf, tripOf } from '@steward/core';
import type { Listener } from '../headless/index.ts';
import type { Run } from './run.ts';

function count(run: Run, replies: Reply[], subscription: boolean): void {
  const { id, maker, call, spend: known, unpriced = [] } = run.state;
  if (!call) return;
  const uses = replies.map((reply) => ({ ...reply, ...spendOf({ ...reply, subscription }, run.place.prices) }));
  const spend = addSpend([call.spendBefore, ...uses]);
  if (spend.totalTokens <= known.totalTokens) return;
  run.place.ledger.record(id, call.number, uses);
  const models = uses.filter((use) => use.costMicroUsd === null).map(({ model }) => model);
  const isMaker = call.agent === maker;
  run.save({ spend, ...(isMaker && models.length > 0 && { unpriced: [...new Set([...unpriced, ...models])] }) });
  if (!isMaker && models.length > 0 && known.costMicroUsd !== null) {
    run.tell({
      kind: 'note',
      line: `The judge’s model ${models[0]} has no price, so only a limit in tokens counts it.`,
    });
  }
}

/** The call is on record from the moment that its conversation has a name, which is before it starts. */
export function meter(run: Run, agent: AgentName, role: 'maker' | 'judge'): Listener {
  const call = { number: run.state.calls + 1, agent, since: Date.now(), spendBefore: run.state.spend };
  return {
    onSession: (sessionId) =>
      run.save({ calls: call.number, call: { ...call, sessionId }, ...(role === 'maker' && { sessionId }) }),
    onReplies: (replies, subscription) => count(run, replies, subscription),
    onDeed: (deed) => role === 'maker' && run.tell({ kind: 'deed', deed }),
  };
}

/** What the last call used after Steward last looked, as it may have when Steward was killed. */
export async function recount(run: Run): Promise<void> {
  const { call } = run.state;
  if (!call) return;
  const { agent, sessionId, since } = call;
  const follower = AGENTS[agent].follow({ folder: null, sessionId, since, env: run.environmentOf(agent) });
  count(run, await follower.replies(), await follower.onSubscription());
}

/** Which model answers is known for certain only once it has. */
export function lateRefusal({ pinned, state, place }: Run): Stop | null {
  const unpriced = state.unpriced?.filter((model) => !ratesOf(model, place.prices));
  const detail = unpriced && refusalOf(pinned.contract, state.maker, { unpriced, ceiling: place.ledger.ceiling });
  return detail ? { outcome: 'refused', reason: 'cannot_honour', detail } : null;
}

export const mustInterrupt = (run: Run): boolean =>
  isOverBudget(run.used, run.state.limits) || run.place.ledger.isSpent(Date.now()) || lateRefusal(run) !== null;

/** Why the maker may not have another go. */
export function breakerOf(run: Run, state = run.state): Stop | null {
  const reason = tripOf({ ...state, used: run.used, ceilingSpent: run.place.ledger.isSpent(Date.now()) }, state.limits);
  return reason && { outcome: 'breaker', reason };
}
