/** A duty is one piece of standing work that `runner.yaml` configures. Screens, commands and the digest know it only by these. */

import { newsOfProbe, type Probe, standingOfProbe } from './probe.ts';
import { newsOfProblem, type Procedure, standingOfProcedure } from './procedure.ts';
import { type Rhythm, standingOfRhythm } from './rhythm.ts';
import type { DutyStanding } from './standing.ts';
import { newsOfTarget, standingOfTarget, type Target } from './target.ts';
import { newsOfWorld, standingOfWorld, type World } from './world.ts';

export type Duty = Target | World | Probe | Procedure | Rhythm;

/** In the order in which they are listed. */
export const DUTY_KINDS = ['target', 'probe', 'rhythm', 'procedure', 'world'] as const;
export type DutyKind = (typeof DUTY_KINDS)[number];
export type DutyOf<Kind extends DutyKind> = Extract<Duty, { kind: Kind }>;

/** What a person can ask of a duty. A null `ref` takes a target back to the one in `runner.yaml`. */
export type DutyWish = { wish: 'run' } | { wish: 'retarget'; ref: string | null };

type Telling<One> = {
  standing(duty: One): DutyStanding;
  /** The line for Activity, if this change is worth one. */
  news(before: One | null, after: One): string | null;
};

const TELLINGS: { [Kind in Duty['kind']]: Telling<DutyOf<Kind>> } = {
  probe: { standing: standingOfProbe, news: newsOfProbe },
  target: { standing: standingOfTarget, news: newsOfTarget },
  world: { standing: standingOfWorld, news: newsOfWorld },
  procedure: { standing: standingOfProcedure, news: newsOfProblem },
  rhythm: { standing: standingOfRhythm, news: newsOfProblem },
};

const tellingOf = ({ kind }: Duty): Telling<Duty> => TELLINGS[kind];

export const standingOfDuty = (duty: Duty): DutyStanding => tellingOf(duty).standing(duty);

export const newsOfDuty = (before: Duty | null, after: Duty): string | null => tellingOf(after).news(before, after);

/** "Probe site" */
export const nameOfDuty = ({ kind, name }: { kind: DutyKind; name: string }): string =>
  kind === 'world' ? 'The world' : `${kind.charAt(0).toUpperCase()}${kind.slice(1)} ${name}`;
