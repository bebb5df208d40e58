import type { Reply } from '@steward/agents';
import { addTokens, type Instant, LIMITS, minutes, type Task, TOKEN_KINDS, type Usage } from '@steward/core';
import type { Journal } from '../journal/journal.ts';
import { usageKey } from '../journal/state.ts';

export type Spender = Pick<Usage, 'projectId' | 'subjectId' | 'round' | 'subscription'>;

export const usageOf = (spender: Spender, { at, model, tokens }: Omit<Reply, 'id'>): Usage => ({
  ...spender,
  model: model.slice(0, LIMITS.modelChars),
  minute: at - (at % minutes(1)),
  tokens,
});

/** Where counting goes on after a restart: the last minute that was reported, which may have grown since. */
export function countFrom(journal: Journal, { subjectId, round }: Spender, start: Instant): Instant {
  const reported = [...journal.state.usageOf(subjectId).values()].filter((usage) => usage.round === round);
  return Math.max(start, ...reported.map(({ minute }) => minute));
}

/** Where counting stops, because the same conversation goes on as another subject: a slot, its adopter or the next round. */
export function countUntil(tasks: Task[], { subjectId, round }: Spender, since: Instant): Instant {
  if (round === 0) {
    const adopters = tasks.flatMap(({ rounds }) => rounds).filter(({ slotId }) => slotId === subjectId);
    return Math.min(...adopters.flatMap(({ startedAt }) => (startedAt >= since ? startedAt : [])));
  }
  const [own, next] = tasks.find(({ id }) => id === subjectId)?.rounds.slice(round - 1) ?? [];
  return (own?.slotId ? own.ending?.at : next?.startedAt) ?? Number.POSITIVE_INFINITY;
}

/** Reports each minute whose totals have grown. Totals replace, so nothing is ever counted twice. */
export function reportUsage(journal: Journal, spender: Spender, replies: Omit<Reply, 'id'>[]): void {
  const totals = new Map<string, Usage>();
  for (const usage of replies.map((reply) => usageOf(spender, reply))) {
    totals.set(usageKey(usage), { ...usage, tokens: addTokens(usage.tokens, totals.get(usageKey(usage))?.tokens) });
  }
  const reported = journal.state.usageOf(spender.subjectId);
  const grown = [...totals]
    .filter(([key, { tokens }]) => TOKEN_KINDS.some((kind) => tokens[kind] > (reported.get(key)?.tokens[kind] ?? 0)))
    .map(([, usage]) => usage);
  if (grown.length > 0) journal.append({ type: 'usage', usage: grown });
}
