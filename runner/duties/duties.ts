/** The duties that `runner.yaml` configures, and their records in the journal. */
import { createHmac } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import {
  type Decision,
  type Duty,
  type DutyBase,
  type DutyKind,
  type DutyOf,
  type DutyWish,
  resolve,
} from '@steward/core';
import type { Checkout } from '../checkouts/config.ts';
import { RunnerProblem } from '../host/problem.ts';
import type { Parts } from '../parts.ts';
import type { Details } from '../watch/incidents.ts';
import type { Post, Tender } from './tender.ts';

/** As in a card's id: none is mistaken for another, and nothing reads them as a number or an option. */
const LETTERS = 'abcdefghjkmnpqrstuvwxyz';
const ID_CHARS = 10;

type Tended = { post: Post; tender: Tender };

export class Duties {
  private tenders: Tender[] = [];
  private listed: { checkouts: Checkout[]; all: Tended[] } | null = null;
  private readonly stopping = new AbortController();

  constructor(
    private readonly parts: () => Parts,
    private readonly secret: string,
  ) {}

  enlist(tenders: Tender[]): void {
    this.tenders = tenders;
  }

  /** The same id for the same cause, and another on every other runner. It serves for a duty and for a task. */
  idFor(...cause: (string | number)[]): string {
    const digest = createHmac('sha256', this.secret)
      .update(JSON.stringify(['id', ...cause]))
      .digest();
    return Array.from(digest.subarray(0, ID_CHARS), (byte) => LETTERS[byte % LETTERS.length]).join('');
  }

  idOf(kind: DutyKind, projectId: string, name: string): string {
    return this.idFor(kind, projectId, name);
  }

  get<Kind extends DutyKind>(kind: Kind, id: string): DutyOf<Kind> | undefined {
    const duty = this.parts().journal.state.duties.get(id);
    return duty?.kind === kind ? (duty as DutyOf<Kind>) : undefined;
  }

  /** Returns once it is on disk. One that has not changed is not written again. */
  put<One extends Duty>(duty: One): One {
    const { journal } = this.parts();
    if (!isDeepStrictEqual(journal.state.duties.get(duty.id), duty)) journal.append({ type: 'duty', duty });
    return duty;
  }

  record({ id, projectId }: DutyBase, decision: Decision, details?: () => Details): void {
    const about = { projectId, agent: null, taskId: null, round: null, slotId: null, runId: null, dutyId: id };
    this.parts().incidents.record(about, decision, details);
  }

  /** The next step of each, by a name for the log. Nothing is done in a project until its settings have been heard. */
  steps(): [job: string, step: () => Promise<void>][] {
    const { settings } = this.parts();
    return this.configured()
      .filter(({ post }) => settings.runnerId && settings.heardOf(post.projectId))
      .map(({ post, tender }) => [
        `${tender.kind} ${post.name} of ${post.projectId}`,
        () => tender.step(post, this.stopping.signal),
      ]);
  }

  /** Forgets those that have left the file. Their tasks are cards like any other, and stay. */
  tidy(): void {
    const { journal } = this.parts();
    if (journal.state.duties.size === 0) return;
    const ids = new Set(this.configured().map(({ post }) => post.id));
    for (const duty of [...journal.state.duties.values()].filter(({ id }) => !ids.has(id))) {
      this.record(duty, resolve('unconfigured'));
      journal.append({ type: 'duty_removed', dutyId: duty.id });
    }
  }

  grant({ dutyId, wish, by }: { dutyId: string; wish: DutyWish; by: string }): Promise<string> {
    const found = this.configured().find(({ post }) => post.id === dutyId);
    if (!found) throw new RunnerProblem('That is no longer in the runner’s runner.yaml.');
    if (wish.wish === 'retarget' && found.tender.kind !== 'target')
      throw new RunnerProblem('Only a target follows a ref.');
    return found.tender.grant(found.post, wish, by);
  }

  stop(): void {
    this.stopping.abort();
  }

  private configured(): Tended[] {
    const { checkouts } = this.parts().config;
    if (this.listed?.checkouts === checkouts) return this.listed.all;
    const all = checkouts.flatMap((checkout) =>
      this.tenders.flatMap((tender) =>
        tender.namesIn(checkout).map((name) => {
          const id = this.idOf(tender.kind, checkout.project, name);
          return { tender, post: { id, projectId: checkout.project, name, checkout } };
        }),
      ),
    );
    this.listed = { checkouts, all };
    return all;
  }
}
