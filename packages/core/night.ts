/** A session's night as bands, from what was recorded. Time of which nothing is known to be work or trouble stays blank. */
import { LAPSE_WORDS } from './digest-wording.ts';
import type { Incident } from './incident.ts';
import { describeTrouble, KIND_WORDS } from './incident-wording.ts';
import { clip, type Lapse, type Period, stalledMs } from './receipt.ts';
import type { Question } from './task.ts';
import { type Instant, minutes } from './time.ts';
import { gistOf } from './wording.ts';

/** `stuck` is trouble that Steward is on. From the moment that it needs a person, it is `waiting`. */
export const BAND_STATES = ['working', 'stuck', 'waiting', 'unwatched'] as const;
export type BandState = (typeof BAND_STATES)[number];
/** `text` says why, and is empty for work. */
export type Band = Period & { state: BandState; text: string };

/** An incident keeps only its latest escalation, so `toldAt` is its first. */
export type ToldIncident = { incident: Incident; toldAt: Instant | null };

export type SessionLife = {
  /** Null while it lasts. */
  endedAt: Instant | null;
  work: Period[];
  questions: Question[];
  /** Since when it has waited for approval, if it does now. */
  pausedAt?: Instant;
  incidents: ToldIncident[];
  /** When its runner was not watching. */
  unwatched: Band[];
};

export const lapseBand = ({ from, to, cause }: Lapse, runner: string): Band => ({
  ...{ from, to, state: 'unwatched' },
  text: LAPSE_WORDS[cause](runner),
});

function without(band: Band, { from, to }: Period): Band[] {
  if (to <= band.from || from >= band.to) return [band];
  return [
    { ...band, to: from },
    { ...band, from: to },
  ].filter((part) => part.from < part.to);
}

/** Each layer covers those before it. The result is in order, and no two of its bands overlap. */
export function paintBands(layers: Band[], window: Period): Band[] {
  let bands: Band[] = [];
  let reached = window.from;
  for (const layer of clip(layers, window)) {
    // A slot's thousands of spells come in order, and cover nothing.
    if (layer.from < reached) bands = bands.flatMap((band) => without(band, layer));
    bands.push(layer);
    reached = Math.max(reached, layer.to);
  }
  return bands.sort((a, b) => a.from - b.from);
}

export type Stretch = Period & Pick<Incident, 'kind' | 'reason'> & { lostMs: number };

/** An incident's troubles, one after another, each with what the digest's receipt counts for it. */
export function stretchesOf(incident: Incident, sessionEnd: Instant | null, window: Period): Stretch[] {
  const end = Math.min(incident.resolvedAt ?? window.to, sessionEnd ?? window.to);
  return [...incident.earlier, incident].map(({ kind, reason, since }, index, all) => {
    const to = Math.min(all[index + 1]?.since ?? end, end);
    return { kind, reason, from: since, to, lostMs: stalledMs({ ...incident, earlier: [], kind, since }, to, window) };
  });
}

function troubleBands({ incident, toldAt }: ToldIncident, sessionEnd: Instant | null, window: Period): Band[] {
  return stretchesOf(incident, sessionEnd, window).flatMap((stretch): Band[] => {
    const { kind, from, to, lostMs } = stretch;
    const text = describeTrouble(stretch);
    if (kind === 'question') return [{ from, to, state: 'waiting', text }];
    const told = Math.max(toldAt ?? to, from);
    // Escalating rewrites the reason, which then says nothing of the time before.
    const stuck: Band = { from, to, state: 'stuck', text: told < to ? KIND_WORDS[kind] : text };
    return [...(lostMs > 0 ? [stuck] : []), { from: told, to, state: 'waiting', text }];
  });
}

/** Nobody saw work in unwatched time, so it is not shown as work. A stall or a question stood all the same. */
export function bandsOf(session: SessionLife, window: Period): Band[] {
  const { endedAt, work, questions, pausedAt, incidents, unwatched } = session;
  const life = { from: window.from, to: Math.min(endedAt ?? window.to, window.to) };
  const asked = questions.map(({ askedAt, answer, text }): Band => {
    return { from: askedAt, to: answer?.at ?? life.to, state: 'waiting', text: `question · ${gistOf(text)}` };
  });
  if (pausedAt !== undefined) asked.push({ from: pausedAt, to: life.to, state: 'waiting', text: 'approval' });
  const layers = [
    ...work.map(({ from, to }): Band => ({ from, to, state: 'working', text: '' })),
    ...work.flatMap((spell) => clip(unwatched, spell)),
    ...incidents.flatMap((told) => troubleBands(told, endedAt, window)),
    ...asked,
  ];
  return paintBands(layers, life);
}

export function totalsOf(bands: Band[]): Record<BandState, number> {
  const totals = { working: 0, stuck: 0, waiting: 0, unwatched: 0 };
  for (const { state, from, to } of bands) totals[state] += to - from;
  return totals;
}

/** Joins like bands across pauses too short to draw, which bounds a row however often its session paused. */
export function joinBands(bands: Band[], gapMs: number): Band[] {
  const joined: Band[] = [];
  for (const band of bands) {
    const last = joined.at(-1);
    if (last?.state === band.state && last.text === band.text && band.from - last.to <= gapMs) last.to = band.to;
    else joined.push({ ...band });
  }
  return joined;
}

const SHORTEST_AXIS_MS = minutes(1);

/** The part of the window in which something happened, so that ten minutes read as well as ten hours. */
export function axisFor(activity: Period[], window: Period): Period {
  if (activity.length === 0) return window;
  const first = activity.reduce((least, { from }) => Math.min(least, from), window.to);
  const last = activity.reduce((most, { to }) => Math.max(most, to), window.from);
  const to = Math.min(Math.max(last, first + SHORTEST_AXIS_MS), window.to);
  return { from: Math.max(Math.min(first, to - SHORTEST_AXIS_MS), window.from), to };
}
