/**
 * What is known about one candidate, at three levels of trust that share no status.
 *
 * - Gates decide.
 * - A review can veto green gates, and never overrules a red one. A missing or broken verdict is not a pass.
 * - The maker's own report has no field here: it only starts a verification.
 */
import type { AgentName } from '../settings.ts';

export const GATE_STATUSES = ['passed', 'failed', 'could_not_run'] as const;

export type GateResult = {
  name: string;
  /** As a person would type it. */
  command: string;
  status: (typeof GATE_STATUSES)[number];
  exitCode: number | null;
  /** Steward's own words, where the exit code does not say it all: "timed out after 600 s". */
  detail: string | null;
  /** SHA-256 of all that it printed. */
  outputDigest: string;
  durationMs: number;
  /** Whether it fails on the base too. Null when nobody looked. */
  redOnBase: boolean | null;
  /** Session content: the redacted end of its output. It leaves the host only where the project ships content. */
  output: string | null;
};

export const VERDICT_STATUSES = ['approved', 'vetoed', 'broken'] as const;
export type Verdict = {
  name: string;
  agent: AgentName;
  status: (typeof VERDICT_STATUSES)[number];
  reason: string;
  /** Where a procedure gave it: which, by what instructions, and in which task. */
  procedure?: { name: string; instructionsHash: string; taskId: string };
};

export const VIOLATION_KINDS = ['forbidden_path', 'contract_changed', 'node_modules'] as const;
export type Violation = { kind: (typeof VIOLATION_KINDS)[number]; paths: string[] };

export type Verification = {
  base: string;
  candidate: string;
  tree: string;
  violations: Violation[];
  gates: GateResult[];
  /** Reviews are asked only once every gate has passed. */
  verdicts: Verdict[];
  editedTests: string[];
};

export type Judgement = 'violation' | 'unverified' | 'red' | 'could_not_run' | 'vetoed' | 'no_verdict' | 'green';

/** Green takes a pass from every gate and review that the contract names, so a result that is missing is never one. */
export function judge(
  { violations, gates, verdicts }: Verification,
  contract: Record<'gates' | 'reviews', { name: string }[]>,
): Judgement {
  if (violations.length > 0) return 'violation';
  if (contract.gates.length === 0) return 'unverified';
  const results = contract.gates.map(({ name }) => gates.find((gate) => gate.name === name)?.status);
  if (results.includes('failed')) return 'red';
  if (results.some((status) => status !== 'passed')) return 'could_not_run';
  const said = contract.reviews.map(({ name }) => verdicts.find((verdict) => verdict.name === name)?.status);
  if (said.includes('vetoed')) return 'vetoed';
  return said.every((status) => status === 'approved') ? 'green' : 'no_verdict';
}
