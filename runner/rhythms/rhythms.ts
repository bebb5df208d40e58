/** Does what the rules of a rhythm say. A run's id is its place in the rhythm, and its task is its only record. */
import {
  afterInputLook,
  asTimePasses,
  excerpt,
  type Instant,
  isInputLookDue,
  isOpenRun,
  LIMITS,
  lastRunOf,
  nameOfDuty,
  type Rhythm,
  type Scene,
  statusOf,
  type Task,
  troubleOfRhythm,
  withLastRun,
} from '@steward/core';
import type { Checkout } from '../checkouts/config.ts';
import type { Post, Tender } from '../duties/tender.ts';
import { messageOf, RunnerProblem } from '../host/problem.ts';
import { Turns } from '../host/turns.ts';
import type { Parts } from '../parts.ts';
import { requireUnhalted, runProcedure, runsIn, whyHalted } from '../procedures/run.ts';
import type { RhythmConfig } from './config.ts';
import { type Look, lookAtInput } from './input.ts';

export class Rhythms implements Tender {
  readonly kind = 'rhythm';
  private readonly lookedAt = new Map<string, Instant>();
  /** Run now must not come between a step's look and its run. */
  private readonly turns = new Turns();

  constructor(private readonly parts: Parts) {}

  namesIn({ rhythms }: Checkout): string[] {
    return rhythms.map(({ name }) => name);
  }

  step(post: Post): Promise<void> {
    return this.inTurn(post, async (config, seen) => {
      const { parts } = this;
      parts.duties.record(seen, troubleOfRhythm(seen, parts.incidents.live(seen.id), Date.now()));
      if (!isInputLookDue(seen, this.sceneOf(post, config), this.lookedAt.get(post.id) ?? null)) return;
      this.lookedAt.set(post.id, Date.now());
      try {
        // As it was before the look, so that a beat or a leader that comes meanwhile gets a look of its own.
        const scene = this.sceneOf(post, config);
        const look = await lookAtInput(parts, post.checkout, config, this.runsOf(post));
        const { halted } = this.sceneOf(post, config);
        const { rhythm, run } = afterInputLook(seen, look.key, { ...scene, halted });
        if (run) await this.file(post, config, look, nameOfDuty(rhythm));
        parts.duties.put(withLastRun(rhythm, lastRunOf(this.runsOf(post).at(-1)), scene));
      } catch (error) {
        parts.duties.put({ ...seen, problem: excerpt(messageOf(error), LIMITS.detailChars) });
      }
    });
  }

  /** It runs whether or not anything is new. */
  grant(post: Post, _: unknown, by: string): Promise<string> {
    return this.inTurn(post, async (config, rhythm) => {
      const { last } = rhythm;
      requireUnhalted(this.parts, post.projectId);
      if (isOpenRun(last))
        throw new RunnerProblem(`Its last run, task ${last?.taskId}, is not over, and a rhythm never overlaps.`);
      const look = await lookAtInput(this.parts, post.checkout, config, this.runsOf(post));
      const run = await this.file(post, config, look, by);
      this.parts.duties.put(this.asItStands(post, config, { ...rhythm, problem: null }));
      return `Queued ${config.procedure} as task ${run.id}${look.key ? '' : ', although nothing is new'}.`;
    });
  }

  private inTurn<T>(post: Post, work: (config: RhythmConfig, rhythm: Rhythm) => Promise<T>): Promise<T> {
    const { duties } = this.parts;
    const config = post.checkout.rhythms.find(({ name }) => name === post.name) as RhythmConfig;
    return this.turns.take(post.id, () =>
      work(config, duties.put(this.asItStands(post, config, duties.get(this.kind, post.id)))),
    );
  }

  private asItStands(post: Post, config: RhythmConfig, known: Rhythm | undefined): Rhythm {
    const scene = this.sceneOf(post, config);
    const { settledAt = scene.now, followed = scene.leader, fresh = null, last = null, problem = null } = known ?? {};
    const rhythm: Rhythm = {
      ...{ id: post.id, projectId: post.projectId, kind: this.kind, ...config, settledAt, followed, last, problem },
      fresh: 'quietMs' in config.trigger ? fresh : null,
    };
    return asTimePasses(withLastRun(rhythm, lastRunOf(this.runsOf(post).at(-1)), scene), scene);
  }

  private runsOf({ projectId, name }: Pick<Post, 'projectId' | 'name'>): Task[] {
    return runsIn(this.parts, projectId).filter(({ origin }) => origin?.kind === this.kind && origin.name === name);
  }

  private sceneOf({ projectId }: Post, { trigger }: RhythmConfig): Scene {
    const led = 'after' in trigger ? this.runsOf({ projectId, name: trigger.after }) : [];
    return {
      now: Date.now(),
      halted: whyHalted(this.parts, projectId) !== null,
      leader: led.findLast((task) => statusOf(task) === 'done')?.id ?? null,
    };
  }

  private file(post: Post, { name, procedure }: RhythmConfig, look: Look, by: string): Promise<Task> {
    const { commit, isWorld } = look;
    const range = { commit, since: look.since === commit ? null : look.since };
    return runProcedure(this.parts, {
      ...{ id: this.parts.duties.idFor(post.id, this.runsOf(post).length), projectId: post.projectId, by },
      name: procedure,
      origin: { kind: this.kind, name },
      title: name === procedure ? `Run ${procedure}` : `Run ${procedure} (${name})`,
      inputs: isWorld ? { world: range } : range,
    });
  }
}
