/** The timeline's rows: each session's bands and Steward's actions on it, and each runner's unwatched time. */
import {
  type ActionResult,
  axisFor,
  type Band,
  bandsOf,
  describeAction,
  joinBands,
  lapseBand,
  minutes,
  type Period,
  paintBands,
  subjectOf,
  type ToldIncident,
  totalsOf,
} from '@steward/core';
import type { NightRow, NightView } from '@steward/protocol';
import { lapsesOf, type Watcher } from '../digest/watch.ts';
import type { KnownIncident } from '../incidents/views.ts';
import { iso, type Store } from '../store.ts';
import { type NightSession, roundKey } from './sessions.ts';

const MOST_ROWS = 500;
/** A pause shorter than this part of the axis is under a pixel wide. */
const FINEST_PART = 1 / 1000;
/** A restart, hours from any work, is in the receipt and does not stretch the axis. */
const NOTABLE_LAPSE_MS = minutes(5);

const RESULT_WORDS: Record<ActionResult, string> = {
  succeeded: '',
  failed: ' · it did not take',
  attempted: ' · not confirmed',
  shadowed: ' · shadow mode',
};

type Lane = Omit<NightRow, 'bands'> & { bands: Band[] };
type Facts = { window: Period; sessions: NightSession[]; incidents: KnownIncident[]; watchers: Watcher[] };

async function incidentsBySession(store: Store, { incidents }: Facts): Promise<Map<string, ToldIncident[]>> {
  const escalated = incidents.filter(({ incident }) => incident.escalatedAt !== null);
  const firsts = await store.activity.groupBy({
    by: ['incidentId'],
    where: {
      ...{ event: 'needs_you', incidentId: { in: escalated.map(({ incident }) => incident.id) } },
      projectId: { in: [...new Set(escalated.map(({ project }) => project.id))] },
    },
    _min: { at: true },
  });
  const firstAt = new Map(firsts.map(({ incidentId, _min }) => [incidentId, _min.at?.getTime()]));
  const bySession = new Map<string, ToldIncident[]>();
  for (const { incident } of incidents.toReversed()) {
    const { id, taskId, round, escalatedAt } = incident;
    const key = taskId === null ? subjectOf(incident) : roundKey(taskId, round);
    const toldAt = escalatedAt && Math.min(firstAt.get(id) ?? escalatedAt, escalatedAt);
    bySession.set(key, [...(bySession.get(key) ?? []), { incident, toldAt }]);
  }
  return bySession;
}

const marksOf = (incidents: ToldIncident[], { from, to }: Period): NightRow['marks'] =>
  incidents
    .flatMap(({ incident }) => incident.actions)
    .filter(({ at }) => at >= from && at < to)
    .map((made) => ({ ...made, at: iso(made.at), text: describeAction(made) + RESULT_WORDS[made.result] }));

async function runnerLane(store: Store, watcher: Watcher, window: Period): Promise<Lane> {
  const { id, name } = watcher;
  const lapses = (await lapsesOf(store, watcher, window)).map((lapse) => lapseBand(lapse, name));
  const bands = paintBands(lapses, window);
  const none = { project: null, task: null, round: null, ending: null, marks: [] };
  return { ...none, key: `runner ${id}`, type: 'runner', id, name, bands, totalMs: totalsOf(bands) };
}

const troubleIn = ({ totalMs }: Lane): number => totalMs.stuck + totalMs.waiting;

export async function rowsFor(
  store: Store,
  facts: Facts,
): Promise<Pick<NightView, 'axis' | 'rows' | 'more' | 'unwatched'>> {
  const { window, sessions, watchers } = facts;
  const runners = await Promise.all(watchers.map((watcher) => runnerLane(store, watcher, window)));
  const bySession = await incidentsBySession(store, facts);
  const lanes = sessions
    .map((session): Lane => {
      const incidents = bySession.get(session.key) ?? [];
      const unwatched = runners.find(({ id }) => id === session.runnerId)?.bands ?? [];
      const bands = bandsOf({ ...session, incidents, unwatched }, window);
      return { ...session, bands, marks: marksOf(incidents, window), totalMs: totalsOf(bands) };
    })
    .filter(({ bands, marks }) => bands.length + marks.length > 0)
    .sort((a, b) => troubleIn(b) - troubleIn(a) || b.totalMs.working - a.totalMs.working || a.key.localeCompare(b.key));

  const shown = lanes.slice(0, MOST_ROWS);
  const activity = [
    ...shown.flatMap(({ bands }) => bands),
    ...shown.flatMap(({ marks }) => marks.map(({ at }) => ({ from: Date.parse(at), to: Date.parse(at) }))),
    ...runners.flatMap(({ bands }) => bands).filter(({ from, to }) => to - from >= NOTABLE_LAPSE_MS),
  ];
  const axis = axisFor(activity, window);
  const inIso = <P extends Period>(period: P) => ({ ...period, from: iso(period.from), to: iso(period.to) });
  const view = (lane: Lane): NightRow => ({
    ...lane,
    bands: joinBands(paintBands(lane.bands, axis), (axis.to - axis.from) * FINEST_PART).map(inIso),
  });
  return {
    axis: inIso(axis),
    rows: shown.map(view),
    more: lanes.length - shown.length,
    unwatched: runners.map(view).filter(({ bands }) => bands.length > 0),
  };
}
