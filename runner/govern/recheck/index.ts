/** `steward govern verify`: takes nothing of a proof on trust that the repository can say itself. */
import {
  contradictionsIn,
  EXIT_CODES,
  type GateResult,
  GOVERN_EXIT,
  type PinnedContract,
  type StopProof,
  shortfallsOf,
  type Verification,
} from '@steward/core';
import { openPlace, type Place, preparationOf, type Whereabouts } from '../loop/place.ts';
import { treeOf } from '../verify/changes.ts';
import { verifyCandidate } from '../verify/index.ts';
import { realPathOf } from '../verify/paths.ts';
import { Yard } from '../verify/yard.ts';
import {
  type Check,
  checkCommits,
  checkContract,
  checked,
  checkFindings,
  checkGates,
  type Expected,
  strangeGates,
} from './checks.ts';
import { type ProofSource, readProof } from './read.ts';

type Request = Whereabouts & Expected & { source: ProofSource; signal: AbortSignal; onStep?(line: string): void };

export type Recheck = {
  /** `unknown` is for a gate that cannot run here. */
  result: 'holds' | 'refuted' | 'unknown';
  exitCode: number;
  /** What the proof claims. One that holds is a proof of "done" only if this is `proven`. */
  outcome: StopProof['outcome'];
  candidate: string | null;
  /** Whether HEAD has the candidate's files. */
  isCurrent: boolean;
  checks: Check[];
  /** As they ran now. */
  gates: GateResult[];
};

const hasFailed = (checks: Check[]): boolean => checks.some(({ status }) => status === 'failed');

async function verifyAgain(
  place: Place,
  { base, candidate, gates }: StopProof & { candidate: string },
  pinned: PinnedContract,
  { signal, onStep }: Request,
): Promise<Verification> {
  const { git, env } = place;
  const { setup, copy } = await preparationOf(place);
  // A loop that stopped before its gates made no claim about them.
  const contract = gates.length > 0 ? pinned.contract : { ...pinned.contract, gates: [] };
  const logs = await Yard.open(env, [realPathOf(git.folder)]);
  return verifyCandidate({
    ...{ git, base, candidate, setup, env, signal, onStep },
    pinned: { ...pinned, contract },
    copy: { from: git.folder, files: copy },
    worktree: null,
    folder: logs.folder,
    askReview: null,
  }).finally(() => logs.close());
}

/** Nothing is run for a proof that has failed a cheaper check. */
async function examine(
  place: Place,
  proof: StopProof,
  request: Request,
): Promise<{ checks: Check[]; now?: Verification }> {
  const { candidate, contractHash, verdicts } = proof;
  const checks = [checked('Record', contradictionsIn(proof), 'agrees with itself')];
  checks.push(...(await checkCommits(place.git, proof, request)));
  if (!contractHash) return { checks };
  const { check, pinned } = await checkContract(place, proof, request);
  checks.push(check);
  if (!pinned || hasFailed(checks) || !candidate) return { checks };
  const lacks = [...strangeGates(proof, pinned), ...shortfallsOf(proof, pinned.contract)];
  if (lacks.length > 0) return { checks: [...checks, checked('Terms', lacks, '')] };

  const now = await verifyAgain(place, { ...proof, candidate }, pinned, request);
  const reviews = verdicts.map(
    ({ name, agent, status, procedure }): Check => ({
      name: `Review ${name}`,
      status: 'not_checked',
      detail: procedure
        ? `the procedure ${procedure.name} is not run again; the proof says ${status}, in task ${procedure.taskId}`
        : `${agent} is not asked again; the proof says ${status}`,
    }),
  );
  return { checks: [...checks, ...checkFindings(proof, now), ...checkGates(proof, now), ...reviews], now };
}

export async function recheckProof(request: Request): Promise<Recheck> {
  const place = await openPlace(request);
  const proof = await readProof(place, request.source);
  const { checks, now } = await examine(place, proof, request);
  const { outcome, candidate, tree } = proof;
  const gates = now?.gates ?? [];
  const isOpen = checks.some(({ name, status }) => status === 'not_checked' && name.startsWith('Gate '));
  const result = hasFailed(checks) ? 'refuted' : isOpen ? 'unknown' : 'holds';
  const refuted = now?.violations.length ? GOVERN_EXIT.violation : GOVERN_EXIT.refused;
  const exitCode = { holds: EXIT_CODES[outcome], refuted, unknown: GOVERN_EXIT.error }[result];
  const isCurrent = tree === (await treeOf(place.git, 'HEAD').catch(() => undefined));
  return { result, exitCode, outcome, candidate, isCurrent, checks, gates };
}
