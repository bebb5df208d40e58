/** What "done" means in a repository: `loop-contract.yaml`, with its defaults filled in. */
import type { AgentName } from '../settings.ts';

export const CONTRACT_FILE = 'loop-contract.yaml';

export type Argv = [program: string, ...args: string[]];
export type SetupStep = { argv: Argv; timeoutSeconds?: number };
export type Gate = { name: string; argv: Argv; timeoutSeconds: number };

/** Exactly one of `rubric` and `rubricFile` is set. The file is read at the base, and is as forbidden as the contract. */
export type ContractReview = {
  name: string;
  agent: AgentName;
  model: string | null;
  rubric: string | null;
  rubricFile: string | null;
};

/** A read-only procedure of the runner's `runner.yaml` gives the verdict, in a task of its own. */
export type ProcedureReview = { name: string; procedure: string };

export const isByProcedure = (review: ContractReview | ProcedureReview): review is ProcedureReview =>
  'procedure' in review;

/** The reviews that an agent is asked for directly, by a rubric. */
export const judgesIn = ({ reviews }: Pick<Contract, 'reviews'>): ContractReview[] =>
  reviews.filter((review): review is ContractReview => !isByProcedure(review));

export type Maker = AgentName | { argv: Argv };

/** Null is no limit. */
export type RunLimits = {
  iterations: number;
  noProgress: number;
  runUsd: number | null;
  runTokens: number | null;
  minutes: number | null;
};

export const DEFAULT_RUN_LIMITS: RunLimits = {
  iterations: 8,
  noProgress: 2,
  runUsd: null,
  runTokens: null,
  minutes: null,
};

export const DEFAULT_GATE_SECONDS = 600;

export const ACK_MODES = ['never', 'on_pass', 'each_iteration'] as const;

export type Contract = {
  version: 1;
  goal: string | null;
  maker: Maker | null;
  /** Null leaves the checkout's own set-up in force. */
  setup: SetupStep[] | null;
  gates: Gate[];
  reviews: (ContractReview | ProcedureReview)[];
  limits: RunLimits;
  forbiddenPaths: string[];
  ack: (typeof ACK_MODES)[number];
};

export const CONTRACT_SOURCES = ['repository', 'runner'] as const;

/** `hash` is SHA-256 in hex: of the file's bytes, or of the contract as JSON where `runner.yaml` holds it. */
export type PinnedContract = { contract: Contract; hash: string; source: (typeof CONTRACT_SOURCES)[number] };

export const GOVERN_LIMITS = {
  fileBytes: 128 * 1024,
  setupSteps: 20,
  gates: 20,
  reviews: 5,
  forbiddenPaths: 200,
  /** In one argv, and in one word of it. */
  words: 200,
  wordChars: 20_000,
  timeoutSeconds: { min: 1, max: 7200 },
  minutes: { min: 1, max: 7 * 24 * 60 },
  iterations: 200,
  /** How many paths a violation, or the list of edited tests, names. */
  namedPaths: 20,
  /** The end of a gate's output that is kept with its result. */
  outputChars: 8000,
  verdictChars: 4000,
} as const;
