/** Counts a run's calls to agents into its state and the day's ledger, and says when the maker must stop. */
import { AGENTS, type Reply } from '@steward/agents';
import {
  type AgentName,
  addSpend,
  isOverBudget,
  PRICES,
  priceListOf,
  refusalOf,
  type Stop,
  spendOf,
  tripOf,
} from '@steward/core';
import type { Listener } from '../headless/index.ts';
import type { Run } from './run.ts';

export const PRICE_LIST = priceListOf(PRICES);

function count(run: Run, replies: Reply[], subscription: boolean): void {
  const { id, call, spend: known, unpriced = [] } = run.state;
  if (!call) return;
  const uses = replies.map((reply) => ({ ...reply, ...spendOf({ ...reply, subscription }, PRICE_LIST) }));
  const spend = addSpend([call.spendBefore, ...uses]);
  if (spend.totalTokens <= known.totalTokens) return;
  run.place.ledger.record(id, call.number, uses);
  const models = new Set([...unpriced, ...uses.filter((use) => use.costMicroUsd === null).map(({ model }) => model)]);
  run.save({ spend, ...(models.size > 0 && { unpriced: [...models] }) });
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
  const { maker, unpriced } = state;
  const detail = unpriced && refusalOf(pinned.contract, maker, { unpriced, ceiling: place.ledger.ceiling });
  return detail ? { outcome: 'refused', reason: 'cannot_honour', detail } : null;
}

export const mustInterrupt = (run: Run): boolean =>
  isOverBudget(run.used, run.state.limits) || run.place.ledger.isSpent(Date.now()) || lateRefusal(run) !== null;

/** Why the maker may not have another go. */
export function breakerOf(run: Run, state = run.state): Stop | null {
  const reason = tripOf({ ...state, used: run.used, ceilingSpent: run.place.ledger.isSpent(Date.now()) }, state.limits);
  return reason && { outcome: 'breaker', reason };
}
