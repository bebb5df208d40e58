import type { Usage } from '@steward/core';
import type { DigestView } from '@steward/protocol';
import { inProjects, type ProjectRef } from '../access/roles.ts';
import { iso, type Store } from '../store.ts';
import { startOfMinute, type Window } from './due.ts';

/** A minute that is reported again replaces the one before. One statement, since a snapshot can hold thousands. */
export async function applyUsage(tx: Store, usage: Usage[]): Promise<void> {
  if (usage.length === 0) return;
  const latest = new Map<string, object>();
  for (const { projectId, minute, subjectId, round, model, tokens } of usage) {
    const key = { projectId, minute: iso(minute), subjectId, round, model };
    latest.set(JSON.stringify(key), { ...key, ...tokens });
  }
  await tx.$executeRaw`
    INSERT INTO "Usage"
    SELECT * FROM jsonb_populate_recordset(NULL::"Usage", ${JSON.stringify([...latest.values()])}::jsonb)
    ON CONFLICT ("projectId", minute, "subjectId", round, model) DO UPDATE
    SET (input, output, "cacheRead", "cacheWrite5m", "cacheWrite1h") =
      (excluded.input, excluded.output, excluded."cacheRead", excluded."cacheWrite5m", excluded."cacheWrite1h")`;
}

const TOKENS = { input: true, output: true, cacheRead: true, cacheWrite5m: true, cacheWrite1h: true } as const;

/** The tokens of a slot or a run, or of one round of a task. */
export type Spent = (subjectId: string, round?: number) => number;

export async function tokensSpent(store: Store, projects: ProjectRef[], subjects: { id: string }[]): Promise<Spent> {
  const groups = await store.usage.groupBy({
    by: ['subjectId', 'round'],
    where: { ...inProjects(projects), subjectId: { in: subjects.map(({ id }) => id) } },
    _sum: TOKENS,
  });
  return (subjectId, round) =>
    groups
      .filter((group) => group.subjectId === subjectId && group.round === (round ?? group.round))
      .flatMap(({ _sum: sum }) => Object.values(sum))
      .reduce<number>((total, count) => total + Number(count), 0);
}

export async function spendIn(store: Store, projectId: string, { from, to }: Window): Promise<DigestView['spend']> {
  const groups = await store.usage.groupBy({
    by: ['model'],
    // Only a project's first window starts inside a minute.
    where: { projectId, minute: { gte: new Date(startOfMinute(from)), lt: new Date(to) } },
    _sum: TOKENS,
    orderBy: { model: 'asc' },
  });
  const models = groups.map(({ model, _sum: sum }) => ({
    model,
    tokens: {
      input: Number(sum.input),
      output: Number(sum.output),
      cacheRead: Number(sum.cacheRead),
      cacheWrite5m: Number(sum.cacheWrite5m),
      cacheWrite1h: Number(sum.cacheWrite1h),
    },
  }));
  const totalTokens = models.flatMap(({ tokens }) => Object.values(tokens)).reduce((total, count) => total + count, 0);
  // No model has a price, and an unknown cost is never zero.
  return { totalTokens, costMicroUsd: totalTokens === 0 ? 0 : null, models };
}
