/** `steward govern audit`: governance faults, found by reading alone. */
import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CONTRACT_FILE, redact } from '@steward/core';
import { RunnerProblem } from '../../host/problem.ts';
import { YamlProblem } from '../../yaml/read.ts';
import { checkContractFile, MISNAMED_CONTRACT, readContract } from '../contract/index.ts';
import { faultsOf } from './contract-faults.ts';
import { unboundedLoops } from './loops.ts';
import type { Finding } from './rules.ts';
import { openTree, type Tree } from './tree.ts';

export { AUDIT_RULES, type Finding } from './rules.ts';
export { sarifOf } from './sarif.ts';

function aboutContract(root: string, tree: Tree): Finding[] {
  const [file, path] = [CONTRACT_FILE, join(root, CONTRACT_FILE)];
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats) {
    const isMisnamed = tree.paths.includes(MISNAMED_CONTRACT);
    const fix = isMisnamed ? `Rename ${MISNAMED_CONTRACT}.` : 'Write one with `steward govern init`.';
    return [{ rule: 'no-contract', file, line: 1, message: `There is no ${file}, so no work can be proven.`, fix }];
  }
  try {
    checkContractFile(file, { isPlain: stats.isFile(), size: stats.size });
    return faultsOf(tree, readContract(file, readFileSync(path)));
  } catch (error) {
    if (!(error instanceof RunnerProblem)) throw error;
    const [line, complaint] = error instanceof YamlProblem ? [error.line, error.complaint] : [1, error.message];
    const [message = '', ...fix] = complaint.split(/(?<=\.) (?=[A-Z])/);
    return [{ rule: 'invalid-contract', file, line, message, fix: fix.join(' ') }];
  }
}

/** It reads the working tree, so that a fault is found before it is committed. The contract's own come first. */
export async function auditRepository(cwd: string, env: NodeJS.ProcessEnv): Promise<Finding[]> {
  const { git, tree } = await openTree(cwd, env);
  const fileOf = ({ file }: Finding): string => (file === CONTRACT_FILE ? '' : file);
  return [...aboutContract(git.folder, tree), ...unboundedLoops(tree)]
    .map((finding) => ({ ...finding, message: redact(finding.message), fix: redact(finding.fix) }))
    .sort((a, b) => fileOf(a).localeCompare(fileOf(b), 'en') || a.line - b.line);
}
