/** The world is a project whose repository holds durable knowledge. Conversations edit it, and every task can read it. */
import type { Instant } from '../time.ts';
import type { DutyBase, DutyStanding, Fact } from './standing.ts';

export const TURN_TRAILER = 'Steward-Turn';
export const KEPT_REASONS = ['conflict', 'unpublished', 'unfinished', 'contract'] as const;

/** A turn's edits that are not in the world. They stay on a branch until they are, or a person deletes it. */
export type Kept = {
  turnId: string;
  commit: string;
  at: Instant;
  by: string;
  why: (typeof KEPT_REASONS)[number];
  /** The task that reconciles them. */
  taskId: string | null;
};

export type World = DutyBase & {
  kind: 'world';
  /** Its base branch's newest commit. Null until that has been seen. */
  commit: string | null;
  /** The last edits that were accepted. */
  edited: { commit: string; at: Instant; by: string } | null;
  hasDesk: boolean;
  kept: Kept[];
};

export const keptBranchOf = ({ turnId }: Pick<Kept, 'turnId'>): string => `steward/kept-${turnId}`;

const KEPT_WORDS: Record<Kept['why'], string> = {
  conflict: 'they conflict with a newer change',
  unpublished: 'they could not be published yet',
  unfinished: 'the turn did not finish',
  contract: 'they change the contract',
};

export function describeKept(kept: Kept): string {
  const next = kept.taskId
    ? 'A task will reconcile them.'
    : kept.why === 'unpublished'
      ? 'Steward keeps trying.'
      : 'Merge or delete it.';
  return `The edits are not in the world, because ${KEPT_WORDS[kept.why]}. They are kept on the branch ${keptBranchOf(kept)}. ${next}`;
}

export function standingOfWorld({ commit, edited, hasDesk, kept }: World): DutyStanding {
  const newest = kept.at(-1);
  const facts: Fact[] = [];
  if (commit) facts.push({ label: 'At', commit });
  if (edited) facts.push({ label: 'Edited', time: edited.at }, { label: 'For', text: edited.by });
  if (kept.length > 1) facts.push({ label: 'Kept', text: kept.map(keptBranchOf).join(', ') });
  const well = commit
    ? ({ text: 'In step', tone: 'proven' } as const)
    : ({ text: 'Not read yet', tone: 'neutral' } as const);
  return {
    chip: newest ? { text: 'Edits kept', tone: 'steward' } : well,
    purpose: `Tasks read it, and conversations edit it${hasDesk ? ', from Telegram or the desk' : ''}`,
    line: newest ? describeKept(newest) : null,
    facts,
    taskId: kept.findLast(({ taskId }) => taskId)?.taskId ?? null,
  };
}

export function newsOfWorld(before: World | null, { kept, edited }: World): string | null {
  const fresh = kept.find(({ turnId }) => !before?.kept.some((other) => other.turnId === turnId));
  if (fresh) return describeKept(fresh);
  return edited && edited.commit !== before?.edited?.commit
    ? `Edited for ${edited.by}, as ${edited.commit.slice(0, 7)}`
    : null;
}
