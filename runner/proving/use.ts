/** What a task has used, over all its rounds and with its reviews. */
import { addTokens, type RoundUse, type RunUse, runUseOf, spendOf, type Task, type Usage } from '@steward/core';
import { usageKey } from '../journal/state.ts';
import type { Parts } from '../parts.ts';
import { usageOf } from '../watch/usage.ts';

type Used = Pick<Usage, 'model' | 'tokens'>;

/** Added up before they are priced, as the control plane does, so that both arrive at the same micro-dollar. */
function byModel(usage: Used[]): Used[] {
  const tokensOf = new Map<string, Usage['tokens']>();
  for (const { model, tokens } of usage) tokensOf.set(model, addTokens(tokens, tokensOf.get(model)));
  return [...tokensOf].map(([model, tokens]) => ({ model, tokens }));
}

/** The task's own figure stands in for a round that this host's journal never saw. */
export function usedByRound({ journal, budgets }: Parts, task: Task): RoundUse[] {
  const usage = [...journal.state.usageOf(task.id).values()];
  const prices = budgets.prices();
  return task.rounds.map(({ number }, index) => {
    const spent = byModel(usage.filter(({ round }) => round === number)).map((used) => spendOf(used, prices));
    const seen = {
      tokens: spent.reduce((sum, { totalTokens }) => sum + totalTokens, 0),
      microUsd: spent.reduce((sum, { pricedMicroUsd }) => sum + pricedMicroUsd, 0),
      unpriced: spent.some(({ costMicroUsd }) => costMicroUsd === null),
    };
    const stored = task.loop?.usedByRound[index];
    return stored && stored.tokens > seen.tokens ? stored : seen;
  });
}

export const usedBy = (parts: Parts, task: Task): RunUse => runUseOf(task, usedByRound(parts, task), Date.now());

export function unpricedModels({ journal, budgets }: Parts, task: Task): string[] {
  const prices = budgets.prices();
  const used = byModel([...journal.state.usageOf(task.id).values()]);
  return used.filter((one) => spendOf(one, prices).costMicroUsd === null).map(({ model }) => model);
}

/** A session is counted only now and then, so this comes just before a decision or a proof that needs its figure. */
export async function countSession({ sessions }: Parts, taskId: string): Promise<void> {
  const session = sessions.get(taskId);
  if (session?.isLive) await session.observer.count().catch(() => {});
}

/** The maker is counted first, because after a restart its count goes on from the round's newest minute. */
export async function countReview(parts: Parts, task: Task, used: Used[]): Promise<void> {
  await countSession(parts, task.id);
  const [{ journal }, at] = [parts, Date.now()];
  const spender = { projectId: task.projectId, subjectId: task.id, round: task.rounds.length };
  const reported = journal.state.usageOf(task.id);
  const usage = byModel(used)
    .map((reply) => usageOf(spender, { ...reply, at }))
    .map((minute) => ({ ...minute, tokens: addTokens(minute.tokens, reported.get(usageKey(minute))?.tokens) }));
  if (usage.length > 0) journal.append({ type: 'usage', usage });
}
