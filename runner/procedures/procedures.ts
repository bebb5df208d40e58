/** Shows each procedure in each project, runs one when a person asks, and withdraws the reviews that no card waits for. */
import { excerpt, type Instant, LIMITS, lastRunOf, liveRound, type Procedure, seconds, type Task } from '@steward/core';
import type { Post, Tender } from '../duties/tender.ts';
import { messageOf, RunnerProblem } from '../host/problem.ts';
import { Turns } from '../host/turns.ts';
import type { Parts } from '../parts.ts';
import type { ProcedureConfig } from './config.ts';
import { acceptedProcedure } from './instructions.ts';
import { withdrawReview } from './review.ts';
import { requireUnhalted, runProcedure, runsIn } from './run.ts';

/** Only what is shown can be this old. A run reads the file for itself. */
const READ_EVERY_MS = seconds(10);

type Reading = Pick<Procedure, 'instructionsHash' | 'problem'>;

export class Procedures implements Tender {
  readonly kind = 'procedure';
  private readonly readings = new WeakMap<ProcedureConfig, { at: Instant; reading: Reading }>();
  private readonly turns = new Turns();

  constructor(private readonly parts: Parts) {}

  namesIn(): string[] {
    return this.parts.config.procedures.map(({ name }) => name);
  }

  async step({ id, projectId, name }: Post): Promise<void> {
    const config = this.parts.config.procedures.find((one) => one.name === name);
    if (!config) return;
    const { access, provider = null, profile = null } = config;
    const runs = runsIn(this.parts, projectId).filter(({ procedure }) => procedure?.name === name);
    const last = lastRunOf(runs.at(-1));
    this.parts.duties.put({
      id,
      projectId,
      name,
      kind: this.kind,
      access,
      provider,
      profile,
      ...this.read(config),
      last,
    });
    for (const run of runs.filter((one) => this.isAbandoned(one)))
      await withdrawReview(this.parts, run.id, 'Withdrawn, because its card no longer waits for it');
  }

  grant({ id, projectId, name }: Post, _: unknown, by: string): Promise<string> {
    const { parts } = this;
    return this.turns.take(id, async () => {
      requireUnhalted(parts, projectId);
      const earlier = runsIn(parts, projectId).filter(
        ({ origin }) => origin?.kind === this.kind && origin.name === name,
      );
      const busy = earlier.find((task) => task.next || liveRound(task));
      if (busy) throw new RunnerProblem(`${name} is running already, as task ${busy.id}.`);
      const origin = { kind: this.kind, name } as const;
      const run = await runProcedure(parts, {
        id: parts.duties.idFor(id, earlier.length),
        name,
        projectId,
        origin,
        by,
      });
      return `Queued ${name} as task ${run.id}.`;
    });
  }

  /** One that is blocked stays, so that a person can see why and retry it, until its card is over. */
  private isAbandoned(review: Task): boolean {
    const { procedure, closed, next } = review;
    const card = procedure?.review?.cardId && !closed ? this.parts.tasks.get(procedure.review.cardId) : undefined;
    if (!card) return false;
    if (card.closed || card.loop?.last?.candidate !== procedure?.commit) return true;
    const isRetried = (next ?? liveRound(review)?.request)?.cause === 'retry';
    return Boolean(next || liveRound(review)) && !isRetried && liveRound(card)?.phase !== 'verifying';
  }

  private read(config: ProcedureConfig): Reading {
    const [known, at] = [this.readings.get(config), Date.now()];
    if (known && Math.abs(at - known.at) < READ_EVERY_MS) return known.reading;
    let reading: Reading;
    try {
      reading = { instructionsHash: acceptedProcedure(this.parts, config.name).hash, problem: null };
    } catch (error) {
      reading = { instructionsHash: null, problem: excerpt(messageOf(error), LIMITS.detailChars) };
    }
    this.readings.set(config, { at, reading });
    return reading;
  }
}
