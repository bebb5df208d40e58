/** A run while this process holds its lock. Every change is on disk before anything is done about it. */
import type { Deed, Environment } from '@steward/agents';
import {
  type AgentName,
  canMove,
  excerpt,
  LIMITS,
  type LoopState,
  makerName,
  type PinnedContract,
  proofOf,
  type RunUse,
  STATUS_AFTER,
  type Stop,
  type StopProof,
  type StoppedLoop,
  type Verification,
  WORKING_STATUSES,
} from '@steward/core';
import type { Git } from '../../host/git.ts';
import { environmentOf, type Place } from './place.ts';
import { marked } from './strays.ts';

/** What a person may want to see, as it happens. */
export type Progress =
  | { kind: 'begun'; state: LoopState; gates: string[]; reviews: string[]; resumed: boolean }
  | { kind: 'saved' | 'iteration'; state: LoopState }
  | { kind: 'deed'; deed: Deed }
  | { kind: 'step' | 'note'; line: string }
  | { kind: 'verified'; verification: Verification };

export type Audience = { signal: AbortSignal; onProgress(progress: Progress): void };

export class Run {
  readonly folder: string;
  /** In the maker's worktree. */
  readonly git: Git;
  readonly signal: AbortSignal;
  readonly tell: Audience['onProgress'];
  private savedAt = performance.now();

  constructor(
    readonly place: Place,
    readonly pinned: PinnedContract,
    public state: LoopState,
    public last: Verification | null,
    { signal, onProgress }: Audience,
  ) {
    this.folder = place.store.folderOf(state.id);
    this.git = place.git.in(state.worktree);
    this.signal = signal;
    this.tell = onProgress;
  }

  get unsavedMs(): number {
    return this.workingStatus ? Math.round(performance.now() - this.savedAt) : 0;
  }

  get used(): RunUse {
    const { spend, workedMs } = this.state;
    return { microUsd: spend.pricedMicroUsd, tokens: spend.totalTokens, workedMs: workedMs + this.unsavedMs };
  }

  get workingStatus(): LoopState['resumeAt'] {
    return WORKING_STATUSES.find((status) => status === this.state.status);
  }

  environmentOf(agent: AgentName | null): Environment {
    return marked(environmentOf(this.place, agent), this.state.id);
  }

  save(change: Partial<LoopState>, proof: StopProof | null = null): void {
    const state = { ...this.state, workedMs: this.used.workedMs, ...change };
    if (!canMove(this.state.status, state.status)) {
      throw new Error(`A run that is ${this.state.status} cannot become ${state.status}.`);
    }
    this.place.store.save({ state, last: this.last, proof });
    [this.state, this.savedAt] = [state, performance.now()];
    this.tell({ kind: 'saved', state });
  }

  /** `change` is saved with the proof. */
  stop(
    stop: Stop,
    more: Pick<StoppedLoop, 'violations' | 'approvedBy'> = {},
    change: Partial<LoopState> = {},
  ): StopProof {
    const { maker, base, attempts, spend } = this.state;
    const proof = proofOf(
      { ...stop, detail: stop.detail && excerpt(stop.detail, LIMITS.detailChars) },
      {
        ...{ at: Date.now(), contract: this.pinned, maker: makerName(maker), base, last: this.last, ...more },
        iterations: attempts,
        spend: typeof maker === 'string' ? spend : null,
      },
    );
    const status = STATUS_AFTER[stop.outcome];
    const resumeAt = status === 'halted' ? (this.workingStatus ?? this.state.resumeAt) : undefined;
    this.save({ resumeAt, ...change, status }, proof);
    return proof;
  }
}
