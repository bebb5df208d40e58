import type { DutyBase, DutyKind, DutyWish } from '@steward/core';
import type { Checkout } from '../checkouts/config.ts';

/** A duty that `runner.yaml` configures at this moment. It has no record until its tender has put one. */
export type Post = DutyBase & { checkout: Checkout };

/** The reconciler of one kind of duty. */
export type Tender = {
  kind: DutyKind;
  /** Those that are configured for this checkout. */
  namesIn(checkout: Checkout): string[];
  /** Called about once a second, and never twice at once for one duty. `signal` fires when the runner stops. */
  step(post: Post, signal: AbortSignal): Promise<void>;
  /**
   * A person's wish, which may come during a step. It returns soon, with one line that says what will happen, and
   * refuses by throwing a RunnerProblem.
   */
  grant(post: Post, wish: DutyWish, by: string): Promise<string>;
};
