import { LIMITS, minutes, type Round, type Task, type Tokens, type Usage } from '@steward/core';
import { usageKey } from '../journal/state.ts';
import type { Session } from './session.ts';

const KINDS = ['input', 'output', 'cacheRead', 'cacheWrite5m', 'cacheWrite1h'] as const;

/** Reports each minute of the round whose totals have grown. Totals replace, so nothing is ever counted twice. */
export async function reportUsage(session: Session, task: Task, round: Round): Promise<void> {
  const totals = new Map<string, Usage>();
  for (const { at, model, tokens } of await session.follower.replies()) {
    if (at < round.startedAt) continue;
    const minute = at - (at % minutes(1));
    const where = { projectId: task.projectId, taskId: task.id, round: round.number };
    const usage = { ...where, model: model.slice(0, LIMITS.modelChars), minute, tokens };
    const soFar = totals.get(usageKey(usage))?.tokens;
    const sum = Object.fromEntries(KINDS.map((kind) => [kind, tokens[kind] + (soFar?.[kind] ?? 0)])) as Tokens;
    totals.set(usageKey(usage), { ...usage, tokens: sum });
  }
  const { journal } = session.parts;
  const grown = [...totals]
    .filter(([key, { tokens }]) =>
      KINDS.some((kind) => tokens[kind] > (journal.state.usage.get(key)?.tokens[kind] ?? 0)),
    )
    .map(([, usage]) => usage);
  if (grown.length > 0) journal.append({ type: 'usage', usage: grown });
}
