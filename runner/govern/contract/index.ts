/** Reads and pins a contract. */
import { createHash } from 'node:crypto';
import { CONTRACT_FILE, type Contract, GOVERN_LIMITS, type PinnedContract } from '@steward/core';
import { contractFile } from '@steward/protocol';
import type { Git } from '../../host/git.ts';
import { RunnerProblem } from '../../host/problem.ts';
import { readYaml, type YamlFile } from '../../yaml/read.ts';

export const MISNAMED_CONTRACT = 'loop-contract.yml';

const sha256 = (content: Buffer | string): string => createHash('sha256').update(content).digest('hex');

/** For a file that is not read yet. A link is refused because what it points at would be neither pinned nor forbidden. */
export function checkContractFile(name: string, { isPlain, size }: { isPlain: boolean; size: number }): void {
  if (!isPlain) throw new RunnerProblem(`${name} is a link or a folder. Put the contract itself there, as a file.`);
  if (size > GOVERN_LIMITS.fileBytes)
    throw new RunnerProblem(`${name} is larger than ${GOVERN_LIMITS.fileBytes / 1024} KB.`);
}

export function readContract(name: string, bytes: Buffer): YamlFile<Contract> {
  checkContractFile(name, { isPlain: true, size: bytes.length });
  return readYaml(name, bytes, contractFile);
}

export const parseContract = (name: string, bytes: Buffer): Contract => readContract(name, bytes).value;

/** The contract that a commit holds. Nothing in a worktree can change the answer. */
export async function contractAt(git: Git, commit: string): Promise<PinnedContract | null> {
  const listing = ['ls-tree', '--full-tree', '--long', '--end-of-options', commit, CONTRACT_FILE, MISNAMED_CONTRACT];
  const [entry] = await git.list(listing);
  if (!entry) return null;
  const [mode = '', , blob = '', size, name] = entry.split(/\s+/);
  if (name !== CONTRACT_FILE) throw new RunnerProblem(`${name} is not read. Rename it to ${CONTRACT_FILE}.`);
  checkContractFile(name, { isPlain: mode.startsWith('100'), size: Number(size) });
  const bytes = await git.bytesOf(blob);
  return { contract: parseContract(name, bytes), hash: sha256(bytes), source: 'repository' };
}

/** For a contract that `runner.yaml` holds, where comments and the other settings are no part of it. */
export const pinContract = (contract: Contract): PinnedContract => ({
  contract,
  hash: sha256(JSON.stringify(contract)),
  source: 'runner',
});
