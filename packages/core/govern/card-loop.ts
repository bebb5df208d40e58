/**
 * What a card does under its contract.
 *
 * - One `finish` is one iteration, however often a moved base has it gated again.
 * - Only a person's grant raises a limit. A restart, Retry, feedback and a new contract keep every count.
 * - An approval is a person's, and holds for one tree.
 */

import { liveRound, openPause, type Round, type Task } from '../task.ts';
import { addNote, changeRound, changeTask, ended, requestRound } from '../task-changes.ts';
import type { Instant } from '../time.ts';
import { type Breaker, type Grant, granted, type Iteration, isOverBudget, type RunUse, tripOf } from './breakers.ts';
import { GOVERN_LIMITS, judgesIn, type PinnedContract, type RunLimits } from './contract.ts';
import type { Stop } from './proof.ts';
import type { RoundUse, TaskLoop } from './task-loop.ts';
import { type Judgement, judge, type Verification } from './verification.ts';

const NOTHING_COUNTED: Omit<TaskLoop, 'contract' | 'limits'> = {
  iterations: [],
  grantedAfter: 0,
  last: null,
  verifiedFinish: null,
  countedFinish: null,
  usedByRound: [],
  pausedMs: 0,
  pause: null,
  approval: null,
};

function keepingGrants(limits: RunLimits, { limits: had, contract }: TaskLoop): RunLimits {
  const more = (key: keyof RunLimits): number => (had[key] ?? 0) - (contract.limits[key] ?? 0);
  return granted(limits, {
    iterations: more('iterations'),
    usd: more('runUsd'),
    tokens: more('runTokens'),
    minutes: more('minutes'),
  });
}

/** What was verified or approved under another contract says nothing about this one. */
export function pinLoop(before: TaskLoop | null, { contract, hash, source }: PinnedContract, commit: string): TaskLoop {
  if (before?.contract.hash === hash) return before;
  const { ack, limits } = contract;
  const [gates, reviews] = [contract.gates.map(({ name }) => name), contract.reviews.map(({ name }) => name)];
  const judges = judgesIn(contract).map(({ agent }) => agent);
  return {
    ...(before ?? NOTHING_COUNTED),
    contract: { hash, source, commit, ack, limits, gates, reviews, ...(judges.length > 0 && { judges }) },
    limits: before ? keepingGrants(limits, before) : limits,
    last: null,
    verifiedFinish: null,
    approval: null,
  };
}

const named = (names: string[]): { name: string }[] => names.map((name) => ({ name }));

export const judgeUnder = ({ contract }: TaskLoop, verification: Verification): Judgement =>
  judge(verification, { gates: named(contract.gates), reviews: named(contract.reviews) });

export function withIteration(loop: TaskLoop, finishedAt: Instant, iteration: Iteration): TaskLoop {
  const earlier = loop.countedFinish === finishedAt ? loop.iterations.slice(0, -1) : loop.iterations;
  return { ...loop, iterations: [...earlier, iteration].slice(0, GOVERN_LIMITS.iterations), countedFinish: finishedAt };
}

/** The task is sent whole at each revision, so its gates share one allowance, and those that passed have none. */
function withLittleOutput(verification: Verification, keepsOutput: boolean): Verification {
  const shown = verification.gates.filter(({ status }) => keepsOutput && status !== 'passed');
  const chars = Math.floor(GOVERN_LIMITS.outputChars / shown.length);
  const gates = verification.gates.map((gate) => ({
    ...gate,
    output: (shown.includes(gate) && gate.output?.slice(-chars).replace(/^[\udc00-\udfff]/, '')) || null,
  }));
  return { ...verification, gates };
}

type Verified = { finishedAt: Instant; verification: Verification; iteration: Iteration; keepsOutput: boolean };

/** A gate that could not run, or a review with no verdict, is not the maker's doing and costs it no iteration. */
export function withVerification(
  loop: TaskLoop,
  { finishedAt, verification, iteration, keepsOutput }: Verified,
): TaskLoop {
  const counts = !['could_not_run', 'no_verdict'].includes(judgeUnder(loop, verification));
  return {
    ...(counts ? withIteration(loop, finishedAt, iteration) : loop),
    last: withLittleOutput(verification, keepsOutput),
    verifiedFinish: finishedAt,
  };
}

function workedIn({ startedAt, ending, questions }: Round, now: Instant): number {
  const end = ending?.at ?? now;
  return questions.reduce((ms, { askedAt, answer }) => ms - ((answer?.at ?? end) - askedAt), end - startedAt);
}

/** Time counts while a round is live, except while it waits for an answer or an approval. */
export function runUseOf({ rounds, loop }: Task, used: RoundUse[], now: Instant): RunUse {
  const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
  const pausedMs = (loop?.pausedMs ?? 0) + (loop?.pause ? now - loop.pause.since : 0);
  return {
    microUsd: sum(used.map(({ microUsd }) => microUsd)),
    tokens: sum(used.map(({ tokens }) => tokens)),
    workedMs: Math.max(sum(rounds.map((round) => workedIn(round, now))) - pausedMs, 0),
  };
}

export const tripIn = (loop: TaskLoop, used: RunUse, ceilingSpent = false): Breaker | null =>
  tripOf({ ...loop, used, ceilingSpent }, loop.limits);

/** What follows a verification. `trip` is why the maker may not have another go. */
export function afterVerification(
  loop: TaskLoop,
  last: Verification,
  trip: Breaker | null,
): Stop | 'publish' | 'pause' | 'repair' {
  const [violation] = last.violations;
  if (violation) return { outcome: 'violation', reason: violation.kind };
  const judgement = judgeUnder(loop, last);
  if (judgement === 'unverified') return 'publish';
  if (judgement === 'could_not_run') return { outcome: 'error', reason: 'gate_could_not_run' };
  if (judgement === 'no_verdict') return { outcome: 'error', reason: 'no_verdict' };
  const isApproved = loop.approval?.tree === last.tree;
  if (judgement === 'green') return loop.contract.ack === 'never' || isApproved ? 'publish' : 'pause';
  if (trip) return { outcome: 'breaker', reason: trip };
  return loop.contract.ack === 'each_iteration' && !isApproved ? 'pause' : 'repair';
}

export const withoutPause = (loop: TaskLoop | null, at: Instant): TaskLoop | null =>
  loop?.pause ? { ...loop, pause: null, pausedMs: loop.pausedMs + Math.max(at - loop.pause.since, 0) } : loop;

/** An approval of a red tree bought one more go, and is spent. */
export function sendBack(task: Task, owed: 'repair' | 'conflict', at: Instant): Task | null {
  const loop = task.loop && { ...task.loop, approval: null };
  const kind = owed === 'repair' ? 'sent_back' : 'conflicted';
  return changeRound({ ...task, loop }, task.rounds.length, kind, { at, by: null }, () => ({
    phase: 'working',
    candidate: null,
    owed,
  }));
}

type Person = { by: string; at: Instant };

export function approve(task: Task, tree: string, { by, at }: Person): Task | null {
  const loop = withoutPause(task.loop, at);
  if (!loop || openPause(task)?.tree !== tree) return null;
  return changeTask(task, 'approved', { at, by }, { loop: { ...loop, approval: { tree, by, at } } });
}

const withNote = (task: Task, text: string | undefined, person: Person): Task =>
  text ? { ...task, notes: addNote(task, { text, ...person }).notes } : task;

export function rejectWork(task: Task, tree: string, note: string | undefined, person: Person): Task | null {
  const round = liveRound(task);
  if (!round || openPause(task)?.tree !== tree) return null;
  return changeRound(withNote(task, note, person), round.number, 'work_rejected', person, () =>
    ended('stopped', person),
  );
}

const MEASURES = [
  ['usd', 'runUsd', 'dollars'],
  ['tokens', 'runTokens', 'tokens'],
  ['minutes', 'minutes', 'minutes'],
] as const;

/** As much again as the contract gives, of each thing that is used up. */
function whatIsUsedUp({ limits, contract, iterations }: TaskLoop, used: RunUse): Grant {
  const unlimited = { ...limits, runUsd: null, runTokens: null, minutes: null };
  const spent = MEASURES.filter(([, limit]) => isOverBudget(used, { ...unlimited, [limit]: limits[limit] }));
  return {
    ...(iterations.length >= limits.iterations && { iterations: contract.limits.iterations }),
    ...Object.fromEntries(spent.map(([measure, limit]) => [measure, contract.limits[limit]])),
  };
}

/** Returns why not, for a grant that would leave the card where it is. */
export function grantMore(
  task: Task,
  wish: { more: Grant; note?: string },
  used: RunUse,
  person: Person,
): Task | string {
  const { loop } = task;
  if (!loop) return 'This card has no contract, so it has no limits to raise.';
  const needless = MEASURES.find(([measure, limit]) => wish.more[measure] && loop.limits[limit] === null);
  if (needless) return `This card has no limit in ${needless[2]} to raise.`;
  const more = Object.values(wish.more).some(Boolean) ? wish.more : whatIsUsedUp(loop, used);
  const raised = { ...loop, limits: granted(loop.limits, more, used), grantedAfter: loop.iterations.length };
  if (loop.iterations.length >= GOVERN_LIMITS.iterations) {
    return `This card has had ${GOVERN_LIMITS.iterations} iterations, which is the limit. Make a new card.`;
  }
  const [lacking] = Object.keys(whatIsUsedUp(raised, used));
  if (lacking) return `Its ${lacking === 'usd' ? 'dollars' : lacking} are used up, so grant some of those too.`;
  const request = { cause: 'grant', feedback: null, ...person } as const;
  return requestRound({ ...withNote(task, wish.note, person), loop: raised }, request);
}
