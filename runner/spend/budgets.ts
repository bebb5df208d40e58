/**
 * Enforces budgets on this host. Today's spend is the journal's own usage, plus what the control plane last said was spent
 * elsewhere. Both are on disk and share nothing, so a cut link or a restart neither refills a budget nor counts twice.
 */
import { join } from 'node:path';
import {
  addSpend,
  addTokens,
  budgetOf,
  dayOf,
  type Halt,
  type Instant,
  isLimited,
  isSpent,
  NO_LIMIT,
  NO_SPEND,
  PRICES,
  type PriceList,
  priceListOf,
  type SpendHalt,
  spendOf,
  type Usage,
  type Used,
} from '@steward/core';
import { type BudgetTerms, budgetTerms } from '@steward/protocol';
import { z } from 'zod';
import { CacheFile, readStored } from '../host/stored.ts';
import type { Parts } from '../parts.ts';

const FILE = 'budgets.json';
const schema = z.object({ version: z.literal(1), terms: budgetTerms });

/** Until the control plane has been heard. */
const NO_TERMS: BudgetTerms = {
  zone: Intl.DateTimeFormat().resolvedOptions().timeZone,
  ceiling: NO_LIMIT,
  prices: [],
  elsewhere: { day: '1970-01-01', all: NO_SPEND, projects: [] },
};

type Tally = { day: string; revision: number; all: Used; byProject: Map<string, Used> };
/** A live session, which reports what it has used so far when it is asked to count. */
type Counter = { count(): Promise<void> };

const sum = (parts: Used[]): Used => addSpend(parts.map((part) => ({ ...NO_SPEND, ...part })));

/** As the control plane adds them up before it prices them, so that both arrive at the same micro-dollar. */
function mergeMinutes(minutes: Usage[]): Usage[] {
  const merged = new Map<string, Usage>();
  for (const usage of minutes) {
    const key = `${usage.subjectId} ${usage.round} ${usage.model}`;
    merged.set(key, { ...usage, tokens: addTokens(usage.tokens, merged.get(key)?.tokens) });
  }
  return [...merged.values()];
}

/** As this host last heard them. */
export const storedTerms = (stateFolder: string): BudgetTerms =>
  readStored(join(stateFolder, FILE), schema)?.terms ?? NO_TERMS;

export class Budgets {
  readonly counters = new Set<Counter>();
  readonly file: CacheFile;
  private terms: BudgetTerms;
  private tally: Tally | null = null;

  constructor(
    stateFolder: string,
    private readonly parts: () => Pick<Parts, 'journal' | 'settings'>,
  ) {
    this.file = new CacheFile(join(stateFolder, FILE));
    this.terms = storedTerms(stateFolder);
  }

  replace(terms: BudgetTerms): void {
    if (JSON.stringify(terms) === JSON.stringify(this.terms)) return;
    this.terms = terms;
    this.tally = null;
    this.file.write({ version: 1, terms });
  }

  prices(): PriceList {
    return priceListOf([...PRICES, ...this.terms.prices]);
  }

  limits(projectId: string): boolean {
    return isLimited(this.terms.ceiling) || isLimited(budgetOf(this.parts().settings.of(projectId)));
  }

  /** Why no new round or run starts. */
  haltOf(projectId: string, now: Instant = Date.now()): Halt | null {
    return this.spentIn(projectId, now) ?? (this.parts().settings.of(projectId).paused ? 'paused' : null);
  }

  /** Why no nudge or resume is made either. A pause holds back neither. */
  spentIn(projectId: string, now: Instant = Date.now()): SpendHalt | null {
    if (!this.limits(projectId)) return null;
    const { all, byProject } = this.tallyOf(dayOf(now, this.terms.zone));
    const budget = budgetOf(this.parts().settings.of(projectId));
    if (isSpent(byProject.get(projectId) ?? NO_SPEND, budget)) return 'budget_spent';
    return isSpent(all, this.terms.ceiling) ? 'ceiling_spent' : null;
  }

  /** Sessions are counted only now and then, so this comes just before anything starts. */
  async catchUp(projectId: string): Promise<void> {
    if (this.limits(projectId) && !this.spentIn(projectId)) {
      await Promise.allSettled([...this.counters].map((counter) => counter.count()));
    }
  }

  private tallyOf(day: string): Tally {
    const { recent } = this.parts().journal.state;
    if (this.tally?.day === day && this.tally.revision === recent.revision) return this.tally;
    const { zone, elsewhere } = this.terms;
    const list = this.prices();
    const own = mergeMinutes(recent.all((minute) => dayOf(minute, zone) === day)).map((usage) => ({
      projectId: usage.projectId,
      ...spendOf(usage, list),
    }));
    const others = elsewhere.day === day ? elsewhere : NO_TERMS.elsewhere;
    const byProject = new Map<string, Used>();
    for (const part of [...own, ...others.projects]) {
      byProject.set(part.projectId, sum([part, byProject.get(part.projectId) ?? NO_SPEND]));
    }
    this.tally = { day, revision: recent.revision, all: sum([...own, others.all]), byProject };
    return this.tally;
  }
}
