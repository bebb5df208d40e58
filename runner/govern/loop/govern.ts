/** `steward govern run`: takes up the repository's last run where that makes sense, and otherwise begins one. */
import { isDeepStrictEqual } from 'node:util';
import {
  CONTRACT_FILE,
  type Grant,
  granted,
  type LoopState,
  type Maker,
  makerName,
  type PinnedContract,
  proofOf,
  type Stop,
} from '@steward/core';
import { messageOf, RunnerProblem } from '../../host/problem.ts';
import { uncommittedChanges } from '../../rounds/worktree.ts';
import { contractAt } from '../contract/index.ts';
import { badContract, capabilityRefusal, firstState, NO_CONTRACT, refusalToBegin } from './admission.ts';
import { type Ending, endingOf, isAccepted } from './ending.ts';
import { whileLocked } from './lock.ts';
import { recount } from './meter.ts';
import { headOf, openPlace, type Place, presentContract, type Whereabouts } from './place.ts';
import { type Audience, Run } from './run.ts';
import { runToStop } from './steps.ts';
import type { Stored } from './store.ts';
import { endStrays } from './strays.ts';
import { checkContract } from './verifying.ts';
import { hasWorktree, presentTree, removeWorktree, snapshot, withContract } from './worktree.ts';

type Wishes = { goal?: string; maker?: Maker; unverified?: boolean; fresh?: boolean; apply: boolean; grant?: Grant };
type Request = Whereabouts & Audience & Wishes;
type Earlier = Stored & { state: LoopState };

/** A stored run, under the contract that it pinned. */
export async function reopen(place: Place, { state, last }: Earlier, audience: Audience): Promise<Run> {
  const held = (await contractAt(place.git, state.base)) ?? (await presentContract(place));
  if (!held) throw new RunnerProblem('The last run’s contract is gone. Start again with --fresh.');
  return new Run(place, { ...held, hash: state.contractHash }, state, last, audience);
}

/** Only a person's change makes way for a new run, so running the same command again never refills a limit. */
async function stillStands(place: Place, { state, proof }: Earlier, wishes: Wishes): Promise<boolean> {
  const present = await presentContract(place).catch(() => null);
  const hasEnded = state.status === 'ended';
  const goal = wishes.goal ?? (hasEnded ? present?.contract.goal : null) ?? state.goal;
  const maker = wishes.maker ?? (hasEnded ? present?.contract.maker : null) ?? state.maker;
  const asksTheSame = goal === state.goal && isDeepStrictEqual(maker, state.maker);
  if (!proof || state.status === 'awaiting_ack') {
    if (asksTheSame) return true;
    throw new RunnerProblem(
      'A run with another goal or maker is unfinished. Resume it without those flags, or set it aside with --fresh.',
    );
  }
  if (!asksTheSame || present?.hash !== state.contractHash) return false;
  if (proof.outcome === 'breaker' || proof.outcome === 'stopped') return true;
  const { commit } = await headOf(place);
  if (!isAccepted(proof)) return commit === state.from.commit;
  const isWaiting = commit === state.from.commit && (await place.git.commitOf(`refs/heads/${state.branch}`)) !== null;
  return isWaiting || commit === proof.candidate;
}

function announce(run: Run, resumed: boolean): void {
  const names = (list: { name: string }[]): string[] => list.map(({ name }) => name);
  const { gates, reviews } = run.pinned.contract;
  run.tell({ kind: 'begun', state: run.state, gates: names(gates), reviews: names(reviews), resumed });
}

async function resume(place: Place, earlier: Earlier, request: Request): Promise<Ending> {
  const { state, proof } = earlier;
  const { apply, grant } = request;
  if (proof && state.status === 'ended') return endingOf(place, state, proof, { apply, repeated: true });
  const run = await reopen(place, earlier, request);
  if (proof && state.status === 'awaiting_ack') {
    const violated = await checkContract(run);
    if (violated) return endingOf(place, run.state, violated, { apply });
    const isSame = !hasWorktree(state) || (await presentTree(place, state)) === proof.tree;
    if (isSame) return endingOf(place, state, proof, { apply, repeated: true });
  }
  const refusal = await capabilityRefusal(place, run.pinned.contract, state);
  if (refusal) return refuse(place, refusal, earlier, { pinned: run.pinned, maker: state.maker });
  run.save({
    status: state.status === 'awaiting_ack' ? 'verifying' : (state.resumeAt ?? state.status),
    resumeAt: undefined,
    ...(grant && { limits: granted(state.limits, grant, run.used), grantedAfter: state.iterations.length }),
  });
  await recount(run);
  announce(run, true);
  const stopped = await runToStop(run);
  return endingOf(place, run.state, stopped, { apply });
}

/** An unfinished run's files are worth more than the record of a refusal, which is then only returned. */
async function refuse(
  place: Place,
  stop: Stop,
  stored: Stored | null,
  { pinned, maker }: { pinned: PinnedContract | null; maker: Maker },
): Promise<Ending> {
  const { commit: base } = await headOf(place);
  const proof = proofOf(stop, {
    at: Date.now(),
    contract: pinned,
    maker: makerName(maker),
    base,
    last: null,
    iterations: 0,
    spend: null,
  });
  const isKept = !stored?.state || stored.state.status === 'ended';
  if (isKept) place.store.save({ state: null, last: null, proof });
  return {
    proof,
    proofFile: isKept ? place.store.proofFile : null,
    state: null,
    worktree: null,
    delivery: null,
    repeated: false,
  };
}

/** Its work stays on its branch. */
async function setAside(place: Place, earlier: Earlier, request: Request): Promise<void> {
  const { state } = earlier;
  if (!earlier.proof) {
    const run = await reopen(place, earlier, request);
    await recount(run);
    run.stop({ outcome: 'stopped', reason: 'by_person', detail: 'It was set aside for a new run.' });
  }
  if (!hasWorktree(state)) return;
  const { commit } = await snapshot(place, state);
  await removeWorktree(place, state);
  if (commit === state.base) await place.git.ask(['branch', '--delete', '--force', state.branch]);
  else request.onProgress({ kind: 'note', line: `The last run’s work stays on the branch ${state.branch}.` });
}

async function begin(place: Place, earlier: Earlier | null, request: Request): Promise<Ending> {
  const from = await headOf(place);
  const pinned = await presentContract(place).catch(messageOf);
  if (pinned === null || typeof pinned === 'string') {
    return refuse(place, badContract(pinned ?? NO_CONTRACT), earlier, {
      pinned: null,
      maker: request.maker ?? 'claude',
    });
  }
  const { contract, blob } = pinned;
  const { goal = contract.goal ?? '', maker = contract.maker ?? 'claude', unverified = false, apply } = request;
  const base = blob ? await withContract(place, from.commit, blob) : from.commit;
  const state = firstState(place, pinned, { goal, maker, from, base });
  const refusal = refusalToBegin(contract, state, unverified) ?? (await capabilityRefusal(place, contract, state));
  if (refusal) return refuse(place, refusal, earlier, { pinned, maker });

  if (earlier) {
    await setAside(place, earlier, request).catch((error) =>
      request.onProgress({
        kind: 'note',
        line: `The last run is left in ${earlier.state.worktree}: ${messageOf(error)}`,
      }),
    );
  }
  const run = new Run(place, pinned, state, null, request);
  run.save({});
  announce(run, false);
  if ((await uncommittedChanges(place.git)).some((change) => change.slice(3) !== CONTRACT_FILE)) {
    run.tell({ kind: 'note', line: 'Your uncommitted changes are left as they are. The maker does not see them.' });
  }
  const stopped = await runToStop(run);
  return endingOf(place, run.state, stopped, { apply });
}

function loadEarlier({ store }: Place, { fresh }: Wishes): Earlier | null {
  try {
    const { state, ...rest } = store.load();
    return state && { state, ...rest };
  } catch (error) {
    if (fresh) return null;
    throw error;
  }
}

export async function governRun(request: Request): Promise<Ending> {
  const place = await openPlace(request);
  return whileLocked(place.store.folder, place.env, async () => {
    const earlier = loadEarlier(place, request);
    if (earlier) await endStrays(earlier.state.id, place.env);
    const goesOn = earlier && !request.fresh && (await stillStands(place, earlier, request));
    if (request.grant && !(goesOn && ['halted', 'ready'].includes(earlier.state.status))) {
      throw new RunnerProblem('No stopped run is here to grant more to. Leave the grant out.');
    }
    return goesOn ? resume(place, earlier, request) : begin(place, earlier, request);
  });
}
