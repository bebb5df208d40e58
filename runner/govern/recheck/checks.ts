/** Each claim of a proof, against the repository. A check gives its faults, or else one line on what it found. */
import { readFileSync } from 'node:fs';
import {
  CONTRACT_FILE,
  GATE_WORDS,
  type PinnedContract,
  type StopProof,
  type Verification,
  VIOLATION_TITLES,
} from '@steward/core';
import type { Git } from '../../host/git.ts';
import { RunnerProblem } from '../../host/problem.ts';
import { checkContractFile, contractAt, parseContract, pinContract } from '../contract/index.ts';
import type { Place } from '../loop/place.ts';
import { treeOf } from '../verify/changes.ts';
import { sha256OfFile } from '../verify/digest.ts';
import { commandOf } from '../verify/gates.ts';
import { realPathOf, statsOf } from '../verify/paths.ts';

export type Check = { name: string; status: 'ok' | 'failed' | 'not_checked'; detail: string };

/** What the person who checks trusts, where the proof's own word for it is not enough. */
export type Expected = { commit?: string; base?: string; contractFile?: string };

const short = (hash: string | null): string => hash?.slice(0, 10) ?? 'none';

export const checked = (name: string, faults: (string | false)[], otherwise: string): Check => {
  const detail = faults.filter(Boolean).join(' ');
  return detail ? { name, status: 'failed', detail } : { name, status: 'ok', detail: otherwise };
};

async function requireCommit(git: Git, revision: string, what: string): Promise<string> {
  const commit = await git.commitOf(revision);
  if (!commit) throw new RunnerProblem(`${what} is not a commit in ${git.folder}. Fetch it, or check where you are.`);
  return commit;
}

export async function checkCommits(
  git: Git,
  { base, candidate, tree }: StopProof,
  expected: Expected,
): Promise<Check[]> {
  await requireCommit(git, base, `The proof’s base ${short(base)}`);
  if (candidate) await requireCommit(git, candidate, `The proof’s candidate ${short(candidate)}`);
  const actual = candidate && (await treeOf(git, candidate));
  const faults = [
    actual !== tree && `The candidate’s tree is ${short(actual)}, and the proof says ${short(tree)}.`,
    candidate !== null && !(await git.isAncestor(base, candidate)) && 'The candidate does not descend from the base.',
  ];
  const checks = [checked('Commits', faults, `${short(candidate)} on ${short(base)}, with the tree ${short(tree)}`)];
  if (expected.base) {
    const isOnIt = await git.isAncestor(base, await requireCommit(git, expected.base, expected.base));
    checks.push(checked('Base', [!isOnIt && `${short(base)} is not in ${expected.base}.`], `is in ${expected.base}`));
  }
  if (expected.commit) {
    const isStale = (await treeOf(git, await requireCommit(git, expected.commit, expected.commit))) !== tree;
    const stale = `The proof is stale: ${expected.commit} has other files than it is about.`;
    checks.push(checked('Files', [isStale && stale], `are those of ${expected.commit}`));
  }
  return checks;
}

function contractIn(file: string, source: StopProof['contractSource']): PinnedContract {
  const stats = statsOf(realPathOf(file));
  if (!stats) throw new RunnerProblem(`${file} does not exist. Check the path.`);
  checkContractFile(file, { isPlain: stats.isFile(), size: stats.size });
  const contract = parseContract(file, readFileSync(file));
  return source === 'runner' ? pinContract(contract) : { contract, hash: sha256OfFile(file), source: 'repository' };
}

/** The base's own contract comes before that of `runner.yaml`, as it did for the loop. */
export async function checkContract(
  { git, checkout }: Place,
  { base, contractHash, contractSource }: StopProof,
  { contractFile }: Expected,
): Promise<{ check: Check; pinned: PinnedContract | null }> {
  const held = contractSource === 'runner' && checkout?.contract ? pinContract(checkout.contract) : null;
  const pinned = contractFile ? contractIn(contractFile, contractSource) : ((await contractAt(git, base)) ?? held);
  if (!pinned && contractSource === 'runner') {
    throw new RunnerProblem(
      'This proof’s contract is kept in a runner.yaml, and this host’s has none for this repository. Save it as a file, and name that with --contract.',
    );
  }
  const place = contractFile ?? (pinned?.source === 'runner' ? 'runner.yaml' : `${CONTRACT_FILE} at the base`);
  const fault = pinned
    ? `${place} has the hash ${short(pinned.hash)}, and the proof says ${short(contractHash)}.`
    : `The base has no ${CONTRACT_FILE}.`;
  return {
    pinned,
    check: checked('Contract', [pinned?.hash !== contractHash && fault], `${place}, ${short(contractHash)}`),
  };
}

export const strangeGates = ({ gates }: StopProof, { contract }: PinnedContract): string[] =>
  gates
    .filter(({ name, command }) => !contract.gates.some((gate) => gate.name === name && commandOf(gate) === command))
    .map(({ name, command }) => `The contract has no gate ${name} that runs ${command}.`);

/** A violation in the maker's folder left no trace in the commits, so only one that is found and not recorded is a fault. */
export function checkFindings(proof: StopProof, now: Verification): Check[] {
  const describe = ({ kind, paths }: Verification['violations'][number]): string =>
    `${VIOLATION_TITLES[kind]}: ${paths.join(', ')}.`;
  const hidden = now.violations.filter(({ kind }) => !proof.violations.some((told) => told.kind === kind));
  const edited = now.editedTests.join(', ') || 'none';
  const differs = edited !== (proof.editedTests.join(', ') || 'none');
  return [
    checked('Violations', hidden.map(describe), now.violations.map(describe).join(' ') || 'none in the commits'),
    checked('Tests edited', [differs && `The commits say ${edited}, and the proof does not.`], edited),
  ];
}

export const checkGates = (proof: StopProof, now: Verification): Check[] =>
  now.gates.map(({ name, status, exitCode, detail }) => {
    const told = proof.gates.find((gate) => gate.name === name)?.status;
    const how = detail ?? (exitCode ? `exit ${exitCode}` : null);
    const found = `${GATE_WORDS[status]}${how ? ` (${how})` : ''}`;
    if (status === 'could_not_run' && told !== status)
      return { name: `Gate ${name}`, status: 'not_checked', detail: found };
    const fault =
      told !== status && `${found}, and the proof says ${told ? GATE_WORDS[told].toLowerCase() : 'nothing'}.`;
    return checked(`Gate ${name}`, [fault], `${GATE_WORDS[status].toLowerCase()} again`);
  });
