/** A row in words: its bands and marks, one after another. */
import { BAND_STATES, type BandState, cardPath, fleetPath, type Period, runnersPath } from '@steward/core';
import type { NightRow } from '@steward/protocol';
import { capitalized, counted } from '../../ui/text.tsx';
import { type Axis, describeLength } from './axis.ts';

export const STATE_WORDS: Record<BandState, string> = {
  working: 'Working',
  stuck: 'Stuck',
  waiting: 'Waiting',
  unwatched: 'Unwatched',
};

export type Moment = Period & { key: string; title: string; detail: string } & (
    | { state: BandState }
    | { state: 'action'; took: boolean }
  );

export function momentsOf({ bands, marks }: NightRow): Moment[] {
  const stretches = bands.map(({ state, text, ...band }): Moment => {
    const [from, to] = [Date.parse(band.from), Date.parse(band.to)];
    const title = `${STATE_WORDS[state]} for ${describeLength(to - from)}`;
    return { key: band.from, from, to, state, title, detail: capitalized(text) };
  });
  const actions = marks.map(({ text, result, ...mark }, index): Moment => {
    const at = Date.parse(mark.at);
    // A quick fix hides its whole band, so the mark speaks for both.
    const trouble = stretches.find(({ state, from, to }) => state !== 'working' && from <= at && at <= to);
    return {
      ...{ key: `mark ${index}`, from: at, to: at, state: 'action', took: result === 'succeeded' },
      ...{ title: `Steward: ${text}`, detail: trouble ? `${trouble.title} · ${trouble.detail}` : '' },
    };
  });
  return [...stretches, ...actions].sort((a, b) => a.from - b.from);
}

/** Of those within reach the shortest, which is the hardest to point at. Otherwise the nearest. */
export function momentAt(moments: Moment[], at: number, reachMs: number): Moment | undefined {
  const distance = ({ from, to }: Moment): number => Math.max(from - at, at - to, 0);
  const size = ({ from, to }: Moment): number => Math.min(to - from, 2 * reachMs);
  const beyond = (moment: Moment): number => Math.max(distance(moment) - reachMs, 0);
  return moments.toSorted((a, b) => beyond(a) - beyond(b) || size(a) - size(b) || distance(a) - distance(b))[0];
}

export const describeWhen = ({ from, to }: Period, { clock }: Axis): string =>
  [...new Set([clock(from), clock(to)])].join(' – ');

/** "Working 2 h · stuck 3 min · 1 action · finished" */
export function summarize({ totalMs, marks, ending }: NightRow): string {
  const states = BAND_STATES.filter((state) => totalMs[state] > 0);
  const parts = [
    ...states.map((state) => `${state} ${describeLength(totalMs[state])}`),
    marks.length > 0 && counted(marks.length, 'action'),
    ending && ending.charAt(0).toLowerCase() + ending.slice(1),
  ];
  return capitalized(parts.filter(Boolean).join(' · '));
}

export const pathOf = ({ type, id, project }: NightRow): string =>
  type === 'round' && project ? cardPath(project, id) : type === 'runner' ? runnersPath(id) : fleetPath(id);
