/** Every ending of a card's round has a proof, in the same revision of the task. */
import type { Spend } from '../spend/cost.ts';
import { type Ending, type Failure, lastRound, liveRound, type Round, type Task } from '../task.ts';
import type { Instant } from '../time.ts';
import { judgeUnder, withoutPause } from './card-loop.ts';
import { proofOf, type Stop, type StopProof, type StoppedLoop } from './proof.ts';
import type { RoundUse } from './task-loop.ts';

const BY_PERSON: Stop = { outcome: 'stopped', reason: 'by_person' };
const PROVEN: Stop = { outcome: 'proven', reason: 'gates_passed' };
const ADOPTED = 'It was adopted in a person’s own folder, where no contract applies.';

const FAILURE_REASONS: Partial<Record<Failure['cause'], Stop['reason']>> = {
  launch_failed: 'maker_failed',
  session_died: 'maker_failed',
  push_failed: 'publication_failed',
};

function spendIn(used: RoundUse[]): Spend {
  const pricedMicroUsd = used.reduce((sum, { microUsd }) => sum + microUsd, 0);
  return {
    totalTokens: used.reduce((sum, { tokens }) => sum + tokens, 0),
    costMicroUsd: used.some(({ unpriced }) => unpriced) ? null : pricedMicroUsd,
    pricedMicroUsd,
    apiEquivalent: false,
  };
}

/** Null only while nothing is known of where the task began. `known` says more than the task does. */
export function proofOfTask(
  task: Task,
  stop: Stop,
  known: Pick<StoppedLoop, 'at'> & Partial<StoppedLoop>,
  used: RoundUse[],
): StopProof | null {
  const [{ loop }, round] = [task, lastRound(task)];
  const base = task.base?.commit ?? round?.candidate?.commit;
  if (!round || !base) return null;
  const { last = loop?.last ?? null } = known;
  return proofOf(stop, {
    contract: loop?.contract ?? null,
    maker: round.agent,
    base,
    last,
    iterations: loop?.iterations.length ?? 0,
    approvedBy: last && loop?.approval?.tree === last.tree ? loop.approval.by : null,
    spend: spendIn(used),
    ...known,
  });
}

function proofOfFinish(task: Task, { candidate }: Round, at: Instant, used: RoundUse[]): StopProof | null {
  const { loop, worktree } = task;
  if (candidate?.publication === 'unchanged')
    return proofOfTask(task, { outcome: 'unchanged', reason: 'no_changes' }, { at, last: null }, used);
  const last = loop && loop.verifiedFinish === candidate?.at ? loop.last : null;
  if (loop && last && judgeUnder(loop, last) === 'green') return proofOfTask(task, PROVEN, { at }, used);
  const detail = worktree.state === 'adopted' ? ADOPTED : null;
  const proof = proofOfTask(task, { outcome: 'unverified', reason: 'no_gates', detail }, { at, last }, used);
  return proof && { ...proof, candidate: proof.candidate ?? candidate?.commit ?? null };
}

function stopOf({ change }: Task, { outcome, failure }: Ending): Stop {
  if (change.kind === 'work_rejected') return { outcome: 'rejected', reason: 'by_person' };
  if (outcome === 'exited') return { ...BY_PERSON, detail: 'The agent was exited in its terminal.' };
  if (!failure) return BY_PERSON;
  return { outcome: 'error', reason: FAILURE_REASONS[failure.cause] ?? 'steward_failed', detail: failure.detail };
}

/** A push can be seen to have landed after its round was stopped. */
function hasJustLanded(before: Task, { closed, landing, loop }: Task): boolean {
  if (closed?.as !== 'landed' || before.closed?.as === 'landed' || !loop?.last) return false;
  return loop.last.candidate === landing?.commit && judgeUnder(loop, loop.last) === 'green';
}

/** Completes a change that ends a round. One that brings its own proof keeps it. */
export function sealed(before: Task, after: Task, usedBy: (task: Task) => RoundUse[]): Task {
  const [round, { at }] = [lastRound(after), after.change];
  const ending = round && liveRound(before)?.number === round.number ? round.ending : null;
  const landed = hasJustLanded(before, after);
  if (!round || !(ending || landed)) return after;
  const used = usedBy(after);
  const loop = withoutPause(after.loop && { ...after.loop, usedByRound: used }, at);
  const task = { ...after, loop };
  if (after.proof !== before.proof) return task;
  if (landed || !ending) return { ...task, proof: proofOfTask(task, PROVEN, { at }, used) };
  const proof =
    ending.outcome === 'finished'
      ? proofOfFinish(task, round, at, used)
      : proofOfTask(task, stopOf(task, ending), { at }, used);
  return { ...task, proof };
}
