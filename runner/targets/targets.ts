/** Gives each target a pass when its time has come, when a card of its project has closed, or when a person asks. */
import { type DutyWish, type Instant, isLive, refOf, resolve, seconds, troubleOfTarget } from '@steward/core';
import type { Checkout } from '../checkouts/config.ts';
import type { Post, Tender } from '../duties/tender.ts';
import { RunnerProblem } from '../host/problem.ts';
import type { Parts } from '../parts.ts';
import { markCards } from './cards.ts';
import type { TargetConfig } from './config.ts';
import { Pass } from './pass.ts';
import { commitAt } from './ref.ts';

/** While a revision that was applied may be about to come up. */
const EAGER_MS = seconds(5);

/** `cause` sums up what else makes a pass due, and `served` is what its cards were last marked by. */
type Last = { at: Instant; cause: string; output: string | null; marked: { served: string; cause: string } | null };

function configOf({ checkout, name }: Post): TargetConfig {
  const config = checkout.targets.find((one) => one.name === name);
  if (!config) throw new RunnerProblem('That target is no longer in runner.yaml.');
  return config;
}

export class Targets implements Tender {
  readonly kind = 'target';
  private readonly lasts = new Map<string, Last>();

  constructor(private readonly parts: Parts) {}

  namesIn({ targets }: Checkout): string[] {
    return targets.map(({ name }) => name);
  }

  async step(post: Post, signal: AbortSignal): Promise<void> {
    const { duties, tasks, settings } = this.parts;
    const config = configOf(post);
    const pass = new Pass(this.parts, post, config);
    const target = pass.change({});
    const closed = tasks.all().filter((task) => task.projectId === post.projectId && task.closed).length;
    const cause = JSON.stringify([closed, target.askedAt, refOf(target), config]);
    const isComingUp = target.applying?.ended === 'applied' && Date.now() - target.applying.at < config.escalateAfter;
    const last = this.lasts.get(post.id);
    if (
      last?.cause !== cause ||
      Math.abs(Date.now() - last.at) >= (isComingUp ? Math.min(config.every, EAGER_MS) : config.every)
    ) {
      const now: Last = { output: null, marked: null, ...last, at: Date.now(), cause };
      this.lasts.set(post.id, now);
      await pass.run(signal);
      now.output = pass.output ?? (pass.target.fault ? now.output : null);
      await this.mark(pass, now);
    }
    const decision = settings.of(post.projectId).enabled
      ? troubleOfTarget(pass.target, config.escalateAfter, Date.now())
      : resolve('switched_off');
    duties.record(post, decision, () => ({ excerpt: this.lasts.get(post.id)?.output ?? null }));
  }

  async grant(post: Post, wish: DutyWish, by: string): Promise<string> {
    const pass = new Pass(this.parts, post, configOf(post));
    const at = Date.now();
    if (wish.wish === 'run') {
      const target = pass.change({ askedAt: at });
      return `Looking at ${post.name} now${isLive(target) ? '' : `, and applying ${refOf(target)} if it is not live`}.`;
    }
    const { ref: own } = pass.target;
    const ref = wish.ref ?? own;
    const commit = await commitAt(this.parts.checkouts.open(post.projectId).repository, ref, post.checkout.baseBranch);
    pass.change({ retargeted: ref === own ? null : { ref, by, at }, askedAt: at });
    return `${post.name} now follows ${ref}${commit.startsWith(ref) ? '' : `, which is at ${commit.slice(0, 7)}`}.`;
  }

  private async mark({ target }: Pass, last: Last): Promise<void> {
    const served = target.seen?.healthy && target.seen.revision;
    const { marked } = last;
    const cause = `${last.cause} ${isLive(target)}`;
    if (!served || (marked?.served === served && marked.cause === cause)) return;
    const { git } = this.parts.checkouts.open(target.projectId).repository;
    await markCards(this.parts, git, target, marked !== null && (await git.isAncestor(marked.served, served)));
    last.marked = { served, cause };
  }
}
