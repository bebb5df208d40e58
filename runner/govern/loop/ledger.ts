/**
 * What every `steward govern` run on this host has spent, by day, and the ceiling on it.
 * Each run writes only a file of its own, whole, so runs in different repositories need no lock.
 */
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { dayOf, type Instant, isLimited, isSpent, type Limit, NO_LIMIT, type Used } from '@steward/core';
import { z } from 'zod';
import { replaceFile } from '../../host/files.ts';
import { readStored } from '../../host/stored.ts';

const count = z.number().int().nonnegative();
const most = z.number().int().positive().nullable();
const ceilingFile = z.object({ version: z.literal(1), microUsd: most, tokens: most });
const page = z.object({
  version: z.literal(1),
  calls: z.record(z.string(), z.object({ pricedMicroUsd: count, totalTokens: count })),
});

const HOST_ZONE = new Intl.DateTimeFormat().resolvedOptions().timeZone;

const sum = (parts: Used[]): Used => ({
  pricedMicroUsd: parts.reduce((total, part) => total + part.pricedMicroUsd, 0),
  totalTokens: parts.reduce((total, part) => total + part.totalTokens, 0),
});

export class Ledger {
  private readonly folder: string;

  /** `home` is STEWARD_HOME. */
  constructor(home: string) {
    this.folder = join(home, 'govern');
  }

  get ceiling(): Limit {
    const { microUsd, tokens } = readStored(join(this.folder, 'ceiling.json'), ceilingFile) ?? NO_LIMIT;
    return { microUsd, tokens };
  }

  set ceiling(limit: Limit) {
    replaceFile(join(this.folder, 'ceiling.json'), JSON.stringify({ version: 1, ...limit }));
  }

  /** All that one call has used so far. Saying it again counts nothing twice. */
  record(run: string, call: number, uses: (Used & { at: Instant })[]): void {
    for (const day of new Set(uses.map(({ at }) => this.folderAt(at)))) {
      const file = join(day, `${run}.json`);
      const used = sum(uses.filter(({ at }) => this.folderAt(at) === day));
      const calls = readStored(file, page)?.calls ?? {};
      if (used.totalTokens <= (calls[call]?.totalTokens ?? 0)) continue;
      replaceFile(file, JSON.stringify({ version: 1, calls: { ...calls, [call]: used } }));
    }
  }

  usedOn(now: Instant): Used {
    const day = this.folderAt(now);
    const names = existsSync(day) ? readdirSync(day).filter((name) => name.endsWith('.json')) : [];
    return sum(names.flatMap((name) => Object.values(readStored(join(day, name), page)?.calls ?? {})));
  }

  isSpent(now: Instant): boolean {
    const { ceiling } = this;
    return isLimited(ceiling) && isSpent(this.usedOn(now), ceiling);
  }

  private folderAt(at: Instant): string {
    return join(this.folder, 'ledger', dayOf(at, HOST_ZONE));
  }
}
