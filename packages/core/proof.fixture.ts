import { DEFAULT_RUN_LIMITS, proofOf } from './govern/index.ts';

export const [BASE, COMMIT, TREE] = ['9f2c41d7', '4be80a13', 'c07d5e92'].map((part) => part.repeat(5));
const HASH = '5d1e7a30'.repeat(8);

export const gateOf = (name, status = 'passed', changes = {}) => ({
  ...{ name, command: `npm run ${name}`, status, exitCode: { passed: 0, failed: 1 }[status] ?? null, detail: null },
  ...{ outputDigest: HASH, durationMs: 2400, redOnBase: null, output: null },
  ...changes,
});

export const verificationOf = (gates, changes = {}) => ({
  ...{ base: BASE, candidate: COMMIT, tree: TREE, violations: [], gates, verdicts: [], editedTests: [] },
  ...changes,
});

/** A loop whose one iteration ended as `last`. */
export const loopAfter = (last, changes = {}) => ({
  contract: {
    ...{ hash: HASH, source: 'repository', ack: 'never', limits: DEFAULT_RUN_LIMITS, commit: BASE },
    ...{ gates: last.gates.map(({ name }) => name), reviews: last.verdicts.map(({ name }) => name) },
  },
  ...{ limits: DEFAULT_RUN_LIMITS, iterations: [{ fingerprint: HASH, changedNothing: false }], grantedAfter: 0, last },
  ...{ verifiedFinish: null, countedFinish: null, usedByRound: [], pausedMs: 0, pause: null, approval: null },
  ...changes,
});

/** A task's `loop` and `proof` once it has stopped so. */
export function stoppedAs(outcome, reason, last, changes = {}) {
  const loop = loopAfter(last, changes);
  const facts = { at: Date.now(), contract: loop.contract, maker: 'claude', base: BASE, last, spend: null };
  return { loop, proof: proofOf({ outcome, reason }, { ...facts, iterations: loop.iterations.length }) };
}
