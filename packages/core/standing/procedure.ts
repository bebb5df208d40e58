/** A procedure is instructions that `runner.yaml` has accepted. Here is how one, and its newest run, is shown. */

import type { Chip } from '../chips.ts';
import type { AgentName } from '../settings.ts';
import { statusOf, type Task, type TaskStatus } from '../task.ts';
import type { Instant } from '../time.ts';
import { AGENT_WORDS, gistOf } from '../wording.ts';
import { type Access, findingsOf, proseOf, type ReviewVerdict } from './procedure-run.ts';
import type { Profile } from './providers.ts';
import type { DutyBase, DutyStanding, Fact } from './standing.ts';

/** A copy of what its task says. */
export type LastRun = {
  taskId: string;
  at: Instant;
  status: TaskStatus;
  commit: string;
  verdict: ReviewVerdict | null;
  /** The start of its findings. */
  gist: string | null;
};

export type Procedure = DutyBase & {
  kind: 'procedure';
  access: Access;
  provider: AgentName | null;
  profile: Profile | null;
  /** Null while its instructions cannot be read, and `problem` says why. */
  instructionsHash: string | null;
  problem: string | null;
  last: LastRun | null;
};

export function lastRunOf(task: Task | undefined): LastRun | null {
  if (!task?.procedure) return null;
  const { commit, review } = task.procedure;
  const findings = findingsOf(task);
  return {
    ...{ taskId: task.id, at: task.admittedAt, status: statusOf(task), commit },
    verdict: review?.verdict ?? null,
    gist: findings && gistOf(proseOf(findings)),
  };
}

export const isOpenRun = (run: LastRun | null): boolean =>
  run !== null && run.status !== 'done' && run.status !== 'cancelled';

export const CANNOT_RUN: Chip = { text: 'Cannot run', tone: 'needs_you' };

const RUN_CHIPS: Partial<Record<TaskStatus, Chip>> = {
  queued: { text: 'Queued', tone: 'neutral' },
  running: { text: 'Running', tone: 'steward' },
  waiting: { text: 'Waiting for you', tone: 'needs_you' },
  blocked: { text: 'Blocked', tone: 'needs_you' },
  review: { text: 'In review', tone: 'neutral' },
  cancelled: { text: 'Cancelled', tone: 'neutral' },
};

export function chipOfRun(run: LastRun | null): Chip {
  if (!run) return { text: 'Not run yet', tone: 'neutral' };
  if (run.verdict)
    return run.verdict === 'pass' ? { text: 'Passed', tone: 'proven' } : { text: 'Failed', tone: 'steward' };
  return RUN_CHIPS[run.status] ?? { text: 'Done', tone: 'neutral' };
}

export function standingOfProcedure(procedure: Procedure): DutyStanding {
  const { access, provider, profile, instructionsHash, problem, last } = procedure;
  const facts: Fact[] = [];
  if (last) facts.push({ label: 'Last run', time: last.at }, { label: 'On', commit: last.commit });
  if (instructionsHash) facts.push({ label: 'Instructions', text: instructionsHash.slice(0, 10) });
  const does = access === 'write' ? 'Changes the repository' : 'Reads and reports';
  const how = [provider && `prefers ${AGENT_WORDS[provider]}`, profile && `${profile} profile`];
  return {
    chip: problem ? CANNOT_RUN : chipOfRun(last),
    purpose: [does, ...how].filter(Boolean).join(' · '),
    line: problem ?? last?.gist ?? null,
    facts,
    taskId: last?.taskId ?? null,
  };
}

/** A run's news is its card's. */
export const newsOfProblem = (
  before: { problem: string | null } | null,
  { problem }: { problem: string | null },
): string | null => (problem && !before?.problem ? `Cannot run: ${problem}` : null);
