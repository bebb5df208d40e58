/** One pass over a target: read its ref, observe, and if it is not live: review, record, apply and observe again. */
import { join } from 'node:path';
import {
  type Applying,
  asLive,
  excerpt,
  gistOf,
  isLive,
  LIMITS,
  nameOfDuty,
  nextApply,
  refOf,
  type Target,
  type TargetFault,
  withFault,
} from '@steward/core';
import type { DriverRequest } from '@steward/protocol';
import type { Post } from '../duties/tender.ts';
import { messageOf } from '../host/problem.ts';
import type { Parts } from '../parts.ts';
import { reviewOf } from '../procedures/review.ts';
import { type Apply, apply, awaitApply } from './apply.ts';
import type { TargetConfig } from './config.ts';
import { type Failed, observe } from './driver.ts';
import { commitAt } from './ref.ts';

const UNSEEN = {
  retargeted: null,
  wanted: null,
  seen: null,
  live: null,
  applying: null,
  reviewTaskId: null,
  fault: null,
  askedAt: null,
};

export class Pass {
  /** What the driver printed as it failed. */
  output: string | null = null;

  constructor(
    private readonly parts: Parts,
    private readonly post: Post,
    private readonly config: TargetConfig,
  ) {}

  /** Read afresh each time, since a person's wish may come during any wait. */
  get target(): Target {
    const { id, projectId, name, checkout } = this.post;
    return {
      ...UNSEEN,
      ...this.parts.duties.get('target', id),
      id,
      projectId,
      name,
      kind: 'target',
      ref: this.config.ref ?? checkout.baseBranch,
    };
  }

  change(fields: Partial<Target>): Target {
    return this.parts.duties.put({ ...this.target, ...fields });
  }

  async run(signal: AbortSignal): Promise<void> {
    await this.catchUp(signal);
    const ref = refOf(this.target);
    const unreadable = await this.readRef(ref);
    const { wanted } = this.target;
    if (wanted && !(await this.look(wanted, signal))) return;
    if (unreadable) this.fail(unreadable);
    if (unreadable || !wanted) return;
    if (isLive(this.target)) return void this.change(asLive(this.target, Date.now()));

    const next = nextApply(this.target);
    if ('reason' in next) return this.fail(next);
    if (!(await this.passesReviews(wanted)) || ref !== refOf(this.target)) return;
    signal.throwIfAborted();
    const { askedAt, applying: before } = this.target;
    const again = before?.revision === wanted && askedAt !== null && askedAt > before.at;
    const applying = { revision: wanted, ...next, at: Date.now(), ended: null, detail: null };
    this.change({ applying, reviewTaskId: null });
    this.end(applying, await apply(this.callFor(wanted, again), this.applyOf(applying)), signal);

    if (!(await this.look(wanted, signal))) return;
    const left = isLive(this.target) ? null : nextApply(this.target);
    if (!left) this.change(asLive(this.target, Date.now()));
    else if ('reason' in left) this.fail(left);
  }

  /** An apply from before a restart may still be running, and two must never run at once. */
  private async catchUp(signal: AbortSignal): Promise<void> {
    const { applying } = this.target;
    if (applying?.ended !== null) return;
    const failed = await awaitApply(this.applyOf(applying), this.parts.env, signal);
    if (failed !== 'lost') this.end(applying, failed, signal);
  }

  private applyOf({ at }: Applying): Apply {
    const logFile = join(this.parts.home.state, 'targets', `${this.post.id}.log`);
    return { logFile, at, timeoutMs: this.config.timeout };
  }

  private end(applying: Applying, failed: Failed | null, signal: AbortSignal): void {
    // A runner that has been stopped meanwhile may have a successor, whose journal this is by now.
    signal.throwIfAborted();
    this.output = failed?.output ?? null;
    this.change({ applying: { ...applying, ended: failed ? 'failed' : 'applied', detail: failed?.detail ?? null } });
  }

  private fail(fault: TargetFault): void {
    this.change(withFault(this.target, { ...fault, detail: excerpt(fault.detail, LIMITS.detailChars) }, Date.now()));
  }

  private async readRef(ref: string): Promise<TargetFault | null> {
    const { checkouts, tasks } = this.parts;
    const { id, projectId, checkout } = this.post;
    try {
      const wanted = await commitAt(checkouts.open(projectId).repository, ref, checkout.baseBranch);
      const kept = `refs/steward/targets/${id}`;
      if ((await tasks.gitOf(projectId).commitOf(kept)) !== wanted)
        await tasks.fetchInto(projectId, checkout.path, wanted, kept);
      this.change({ wanted });
      return null;
    } catch (error) {
      return { reason: 'ref_unreadable', detail: messageOf(error) };
    }
  }

  private callFor(revision: string, again = false): Parameters<typeof observe>[0] {
    const { parts, post, config } = this;
    const request: DriverRequest = {
      version: 1,
      target: post.name,
      ref: refOf(this.target),
      revision,
      repository: parts.home.repository(post.projectId),
      again,
    };
    return { config, request, env: parts.env };
  }

  /** Whether the driver could say what is there. */
  private async look(wanted: string, signal: AbortSignal): Promise<boolean> {
    const seen = await observe(this.callFor(wanted), signal);
    this.change({ seen: 'detail' in seen ? null : seen });
    if (!('detail' in seen)) return true;
    this.output = seen.output;
    this.fail({ reason: 'unobservable', detail: seen.detail });
    return false;
  }

  private async passesReviews(commit: string): Promise<boolean> {
    const { projectId, name } = this.post;
    const { live, askedAt } = this.target;
    for (const procedure of this.config.review) {
      const question = { procedure, projectId, commit, since: live?.revision, askedAt: askedAt ?? undefined };
      const review = await reviewOf(this.parts, {
        ...question,
        origin: { kind: 'target', name },
        by: nameOfDuty(this.target),
      }).catch((error: unknown) => ({ state: 'no_verdict', taskId: null, findings: messageOf(error) }));
      if (review.state === 'passed') continue;
      this.change({ reviewTaskId: review.taskId });
      if (review.state !== 'pending')
        this.fail({ reason: 'review_refused', detail: `${procedure}: ${gistOf(review.findings ?? '')}` });
      return false;
    }
    return true;
  }
}
