/** Where a stopped run's work ends up, and what its person is told. */
import type { LoopState, StopProof } from '@steward/core';
import type { Place } from './place.ts';
import { applyTo, hasWorktree, removeWorktree } from './worktree.ts';

export type Ending = {
  proof: StopProof;
  /** Null for a refusal that leaves an unfinished run's files as they were. */
  proofFile: string | null;
  state: LoopState | null;
  /** Null once it has been removed. */
  worktree: string | null;
  /** For work that is proven or approved: whether the person's branch now has it, and if it could not, why. */
  delivery: { applied: boolean; hindrance: string | null } | null;
  /** The run had stopped already, and nothing was done this time. */
  repeated: boolean;
};

export const isAccepted = ({ outcome }: StopProof): boolean => outcome === 'proven' || outcome === 'unverified';

/** The proof is written first. Delivery is safe to repeat, so the next `run` finishes one that a kill cut short. */
export async function endingOf(
  place: Place,
  state: LoopState,
  proof: StopProof,
  { apply, repeated = false }: { apply: boolean; repeated?: boolean },
): Promise<Ending> {
  let delivery: Ending['delivery'] = null;
  if (isAccepted(proof) && proof.candidate) {
    await removeWorktree(place, state);
    const hindrance = apply ? await applyTo(place, state, proof.candidate) : null;
    delivery = { applied: apply && hindrance === null, hindrance };
  }
  const worktree = hasWorktree(state) ? state.worktree : null;
  return { proof, proofFile: place.store.proofFile, state, worktree, delivery, repeated };
}
