import type { Reply } from '@steward/agents';
import { type Instant, LIMITS, minutes, type Tokens, type Usage } from '@steward/core';
import type { Journal } from '../journal/journal.ts';
import { usageKey } from '../journal/state.ts';

const KINDS = ['input', 'output', 'cacheRead', 'cacheWrite5m', 'cacheWrite1h'] as const;

export type Spender = Pick<Usage, 'projectId' | 'subjectId' | 'round'>;

export const sumOf = (some: Tokens, more: Tokens | undefined): Tokens =>
  Object.fromEntries(KINDS.map((kind) => [kind, some[kind] + (more?.[kind] ?? 0)])) as Tokens;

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

/** Reports each minute whose totals have grown. Totals replace, so nothing is ever counted twice. */
export function reportUsage(journal: Journal, spender: Spender, replies: Omit<Reply, 'id'>[]): void {
  const totals = new Map<string, Usage>();
  for (const usage of replies.map((reply) => usageOf(spender, reply))) {
    totals.set(usageKey(usage), { ...usage, tokens: sumOf(usage.tokens, totals.get(usageKey(usage))?.tokens) });
  }
  const reported = journal.state.usageOf(spender.subjectId);
  const grown = [...totals]
    .filter(([key, { tokens }]) => KINDS.some((kind) => tokens[kind] > (reported.get(key)?.tokens[kind] ?? 0)))
    .map(([, usage]) => usage);
  if (grown.length > 0) journal.append({ type: 'usage', usage: grown });
}
