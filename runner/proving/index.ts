/**
 * Takes a round's candidate through its contract. Each step is written to the task before the next, so that after a crash
 * it goes on from there, and gates and counts nothing twice.
 */

import { createHash } from 'node:crypto';
import {
  afterVerification,
  type Breaker,
  changeTask,
  GOVERN_LIMITS,
  judgeUnder,
  liveRound,
  openPause,
  proofOfTask,
  type Round,
  type Stop,
  sendBack,
  type Task,
  type TaskLoop,
  tripIn,
  type Verification,
  withIteration,
  withVerification,
} from '@steward/core';
import { type Cleared, clear, iterationOf, repairNote, unverified } from '../govern/verify/index.ts';
import { messageOf } from '../host/problem.ts';
import type { Parts } from '../parts.ts';
import { type Built, runGates } from './job.ts';
import { contractInForce, contractMoved } from './pin.ts';
import { awaitVerdict, nextReview } from './reviews.ts';
import { halted } from './stop.ts';
import { behindNote, conflictNote, handOverSetback, keepSetback } from './telling.ts';
import { countSession, usedBy, usedByRound } from './use.ts';

type Change = (task: Task, loop: TaskLoop) => Task | null;

/** Applies only while the round still waits on this `finish`. */
function whileCandidate(parts: Parts, task: Task, round: Round, change: Change): Promise<Task | null> {
  return parts.tasks.update(task.id, (latest) => {
    const live = liveRound(latest);
    const stands = live?.number === round.number && live.phase === 'verifying';
    return stands && live.candidate?.at === round.candidate?.at && latest.loop ? change(latest, latest.loop) : null;
  });
}

async function countSpend(parts: Parts, task: Task): Promise<void> {
  await countSession(parts, task.id);
  await parts.budgets.catchUp(task.projectId);
}

const tripNow = (parts: Parts, task: Task, loop: TaskLoop): Breaker | null =>
  tripIn(loop, usedBy(parts, task), parts.budgets.spentIn(task.projectId) !== null);

function stopped(parts: Parts, task: Task, stop: Stop): Task | null {
  const isOwn = stop.reason === 'daily_ceiling' && parts.budgets.spentIn(task.projectId) === 'budget_spent';
  const detail = isOwn ? 'The limit is the project’s daily budget.' : stop.detail;
  return halted(parts, task, task.rounds.length, { ...stop, detail });
}

function sentBack(parts: Parts, task: Task, owed: 'repair' | 'conflict'): Task | null {
  handOverSetback(parts, task);
  return sendBack(task, owed, Date.now());
}

function paused(parts: Parts, task: Task, loop: TaskLoop, { tree }: Verification): Task {
  const at = Date.now();
  const stop = { outcome: 'awaiting_ack', reason: 'ack_required' } as const;
  const proof = proofOfTask(task, stop, { at }, usedByRound(parts, task));
  return changeTask(task, 'ack_requested', { at, by: null }, { proof, loop: { ...loop, pause: { tree, since: at } } });
}

/** The agent is told all of a procedure's findings. The card keeps their start, and the review's own card the whole. */
const withShortReasons = (verification: Verification): Verification => ({
  ...verification,
  verdicts: verification.verdicts.map((verdict) => ({
    ...verdict,
    reason: verdict.reason.slice(0, GOVERN_LIMITS.verdictChars).replace(/\p{Cs}/gu, ''),
  })),
});

/** Null when the round no longer waits for it. */
async function record(parts: Parts, task: Task, round: Round, verification: Verification): Promise<Task | null> {
  const iteration = await iterationOf(parts.checkouts.open(task.projectId).repository.git, verification);
  const keepsOutput = parts.settings.of(task.projectId).shipContent;
  return whileCandidate(parts, task, round, (latest, before) => {
    const isRed = ['red', 'vetoed'].includes(judgeUnder(before, verification));
    const isBehind = latest.landing?.commit === verification.candidate && latest.landing.behind;
    const note = [isBehind && behindNote(latest, verification.base), isRed && repairNote(verification)];
    keepSetback(parts, latest, isRed ? note.filter(Boolean).join('\n\n') : null);
    const finishedAt = round.candidate?.at ?? 0;
    const loop = withVerification(before, {
      finishedAt,
      verification: withShortReasons(verification),
      iteration,
      keepsOutput,
    });
    return changeTask(latest, 'noted', { at: Date.now(), by: null }, { loop });
  });
}

/** Null when the round has gone elsewhere: back to its agent, to a person, or on to a newer candidate. */
export async function prove(
  parts: Parts,
  seen: Task,
  round: Round,
  built: Built,
  signal: AbortSignal,
): Promise<Cleared | null> {
  const task = parts.tasks.get(seen.id) ?? seen;
  if (!task.loop) return unverified(built.commit);
  if (openPause(task)) return null;
  const pinned = await contractInForce(parts, task, task.loop, built.base);
  if (!pinned) {
    await whileCandidate(parts, task, round, (latest) => stopped(parts, latest, contractMoved(latest)));
    return null;
  }

  const resultIn = ({ last, verifiedFinish }: TaskLoop): Verification | null =>
    verifiedFinish === round.candidate?.at && last?.candidate === built.commit && last.base === built.base
      ? last
      : null;
  try {
    let found = resultIn(task.loop);
    if (!found) {
      found = await runGates(parts, task, pinned, built, signal);
      signal.throwIfAborted();
      if (!(await record(parts, task, round, found))) return null;
    }
    for (let review = nextReview(found, pinned.contract); review; review = nextReview(found, pinned.contract)) {
      const verdict = await awaitVerdict(parts, task, round, review, found, signal);
      found = { ...found, verdicts: [...found.verdicts, verdict] };
      if (!(await record(parts, task, round, found))) return null;
    }
  } catch (error) {
    if (signal.aborted) throw error;
    const stop = { outcome: 'error', reason: 'gate_could_not_run', detail: messageOf(error) } as const;
    await whileCandidate(parts, task, round, (latest) =>
      halted(parts, latest, round.number, { ...stop, known: { last: null } }),
    );
    return null;
  }

  await countSpend(parts, task);
  let cleared: Cleared | null = null;
  await whileCandidate(parts, task, round, (latest, loop) => {
    const last = resultIn(loop);
    if (!last) return null;
    const next = afterVerification(loop, last, tripNow(parts, latest, loop));
    if (next === 'pause') return paused(parts, latest, loop, last);
    if (next === 'repair') return sentBack(parts, latest, 'repair');
    if (next !== 'publish') return stopped(parts, latest, next);
    cleared = pinned.contract.gates.length > 0 ? clear(last, pinned.contract) : unverified(built.commit);
    return null;
  });
  return cleared;
}

/** A conflict is an iteration like any other, so an agent that never resolves it is stopped. */
export async function sendBackConflict(
  parts: Parts,
  task: Task,
  round: Round,
  { base, files }: { base: string; files: string[] },
): Promise<void> {
  const { candidate } = round;
  if (!candidate) return;
  const { git } = parts.checkouts.open(task.projectId).repository;
  const tree = await git.run(['rev-parse', `${candidate.commit}^{tree}`]);
  const fingerprint = createHash('sha256').update(`conflict ${tree}`).digest('hex');
  await countSpend(parts, task);
  await whileCandidate(parts, task, round, (latest, before) => {
    const loop = withIteration(before, candidate.at, { fingerprint, changedNothing: false });
    const counted = { ...latest, loop };
    keepSetback(parts, counted, conflictNote(counted, base, files));
    const reason = tripNow(parts, counted, loop);
    const detail = `Its work conflicts with ${task.base?.branch}.`;
    return reason
      ? stopped(parts, counted, { outcome: 'breaker', reason, detail })
      : sentBack(parts, counted, 'conflict');
  });
}
