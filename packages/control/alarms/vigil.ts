/** Each server keeps saying that it is ready for runners. A gap in that, for any cause, is time in which none could be heard. */
import { type Instant, VIGIL_BEAT_MS, VIGIL_BREAK_MS, type Vigil } from '@steward/core';
import type { Control } from '../control.ts';
import { describeFault } from '../faults.ts';
import { iso, type Store } from '../store.ts';

/** A clock that was set back breaks it too. */
export async function beatVigil(store: Store, now: Instant): Promise<void> {
  await store.$executeRaw`
    INSERT INTO "Vigil" AS old (id, since, at) VALUES (1, ${iso(now)}::timestamptz, ${iso(now)}::timestamptz)
    ON CONFLICT (id) DO UPDATE SET at = excluded.at, since = CASE
      WHEN abs(extract(epoch FROM excluded.at - old.at)) * 1000 > ${VIGIL_BREAK_MS}::int THEN excluded.at ELSE old.since END`;
}

export async function readVigil(store: Store): Promise<Vigil | null> {
  const row = await store.vigil.findUnique({ where: { id: 1 } });
  return row && { since: row.since.getTime(), at: row.at.getTime() };
}

export function keepVigil({ prisma, log }: Control): { stop(): Promise<void> } {
  let beating: Promise<void> | null = null;
  function beat(): void {
    beating ??= beatVigil(prisma, Date.now())
      .catch((error: unknown) => log.debug(describeFault(error), 'The server could not say that it is up'))
      .finally(() => {
        beating = null;
      });
  }
  const timer = setInterval(beat, VIGIL_BEAT_MS);
  beat();
  return {
    async stop(): Promise<void> {
      clearInterval(timer);
      await beating;
    },
  };
}
