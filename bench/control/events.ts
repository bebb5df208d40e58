/**
 * 100 runners report 500 events a second, on a schedule that waits for nothing, so a backlog counts against each event.
 *
 * A browser is told only a topic and a project, which cannot be matched to one event of a busy project. So 10 runners also
 * have a quiet project each, whose usage goes in line with their other events, and is timed until each browser hears of it.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { percentile } from '../watch/meter.ts';
import { note, type Target } from '../watch/targets.ts';
import { listen } from './browser.ts';
import { mixOf, pick, randomFrom } from './mix.ts';
import { familyCpuSeconds } from './processes.ts';
import { MODEL, usageOf, workingSlot, workingTask } from './records.ts';
import { connectRunner, type Holdings, type Reporter } from './runner.ts';
import type { Stage } from './stage.ts';

const RUNNERS = 100;
const PROJECTS = 20;
const QUIET_PROJECTS = 10;
/** And as many slots. */
const CARDS_PER_RUNNER = 5;
const BROWSERS = 5;
const EVENTS_PER_SECOND = 500;
const PROBE_EVERY = 50;
const WARM_UP_SECONDS = 10;
const DRAIN_MS = 5000;

/** Times that have not come are infinite. */
type Sent = { dueAt: number; ackedAt: number };
type Probe = { sent: Sent; heardAt: number };

function holdingsOf(index: number): Holdings {
  const [id, projectId] = [`host-${index}`, `project-${index % PROJECTS}`];
  const numbers = Array.from({ length: CARDS_PER_RUNNER }, (_, place) => index * CARDS_PER_RUNNER + place + 1);
  return {
    id,
    projectIds: index < QUIET_PROJECTS ? [projectId, `quiet-${index}`] : [projectId],
    tasks: numbers.map((number) => workingTask(projectId, id, number)),
    slots: numbers.map((number) => workingSlot(projectId, `slot-${number}`)),
  };
}

/** Budgets are reckoned from all of today's usage, so each session has four hours of it already. */
async function spendTheMorning({ sql }: Stage): Promise<void> {
  await sql.query(`INSERT INTO "Ceiling" (id, zone) VALUES (1, 'UTC')`);
  await sql.query(
    `INSERT INTO "Usage" ("projectId", minute, "subjectId", round, model, input, output, "cacheRead", "cacheWrite5m",
      "cacheWrite1h", "journalId")
    SELECT "projectId", date_trunc('day', now(), 'UTC') + n * interval '1 minute', id, 1, $1, 10, 900, 9000, 500, 0, "runnerId"
    FROM generate_series(0, 239) AS n,
      (SELECT id, "projectId", "runnerId" FROM "Card" UNION ALL SELECT id, "projectId", "runnerId" FROM "Slot") AS session`,
    [MODEL],
  );
  await sql.query('VACUUM ANALYZE');
}

/** Seconds of CPU by process, and statements, so far. */
async function costsOf({ pids, sql }: Stage): Promise<Map<string, number>> {
  const { rows } = await sql.query('SELECT sum(calls)::int AS calls FROM pg_stat_statements');
  const { user, system } = process.cpuUsage();
  const programs = Object.entries(pids).map(([name, pid]) => [name, familyCpuSeconds(pid)] as const);
  return new Map([...programs, ['the benchmark', (user + system) / 1e6], ['statements', rows[0].calls]]);
}

function noteCosts(before: Map<string, number>, after: Map<string, number>, events: number): void {
  const each = (name: string): number => ((after.get(name) ?? 0) - (before.get(name) ?? 0)) / events;
  const programs = [...after.keys()].filter((name) => name !== 'statements');
  const times = programs.map((name) => `${name} ${(1000 * each(name)).toFixed(2)} ms`);
  note(`for each event, ${each('statements').toFixed(1)} statements, and CPU: ${times.join(', ')}`);
}

/** One message can stand for several probes: the oldest, and those that are known to be stored. */
function hearOf(awaited: Probe[]): void {
  const now = performance.now();
  const stored = awaited.filter(({ sent }) => sent.ackedAt <= now).length;
  for (const probe of awaited.splice(0, Math.max(stored, 1))) probe.heardAt = now;
}

export async function measureEvents(stage: Stage, target: Target, seconds: number): Promise<void> {
  const inTurn = pLimit(5);
  const connect = (index: number): Promise<Reporter> => inTurn(() => connectRunner(stage, holdingsOf(index)));
  const fleet = await Promise.all([...Array(RUNNERS).keys()].map(connect));
  await spendTheMorning(stage);
  const browsers = Array.from({ length: BROWSERS }, () => new Map<string | null, Probe[]>());
  const endings = await Promise.all(
    browsers.map((awaited) =>
      listen(stage, ({ topic, projectId }) => topic === 'spend' && hearOf(awaited.get(projectId) ?? [])),
    ),
  );
  const random = randomFrom(7);
  const nextEvent = mixOf(random);
  let applied = 0;

  function sendOne(index: number, sent: Sent): Probe[] {
    const onAck = (): void => {
      sent.ackedAt = performance.now();
      applied += 1;
    };
    const runner = index % PROBE_EVERY ? pick(fleet, random) : fleet[(index / PROBE_EVERY) % QUIET_PROJECTS];
    if (index % PROBE_EVERY || !runner) {
      runner?.report(nextEvent(runner), onAck);
      return [];
    }
    const projectId = runner.projectIds[1] ?? '';
    runner.report({ type: 'usage', usage: [usageOf({ id: projectId, projectId })] }, onAck);
    return browsers.map((awaited) => {
      const probe = { sent, heardAt: Number.POSITIVE_INFINITY };
      awaited.set(projectId, [...(awaited.get(projectId) ?? []), probe]);
      return probe;
    });
  }

  async function sendFor(duration: number): Promise<{ all: Sent[]; probes: Probe[] }> {
    const [all, probes, startedAt] = [[] as Sent[], [] as Probe[], performance.now()];
    for (let index = 0; index < duration * EVENTS_PER_SECOND; index += 1) {
      const sent = { dueAt: startedAt + (1000 * index) / EVENTS_PER_SECOND, ackedAt: Number.POSITIVE_INFINITY };
      while (performance.now() < sent.dueAt) await sleep(sent.dueAt - performance.now());
      all.push(sent);
      probes.push(...sendOne(index, sent));
    }
    return { all, probes };
  }

  await sendFor(WARM_UP_SECONDS);
  const before = await costsOf(stage);
  applied = 0;
  const { all, probes } = await sendFor(seconds);
  const late = (): number => all.filter(({ ackedAt }) => ackedAt === Number.POSITIVE_INFINITY).length;
  const isOver = (): boolean => late() === 0 && probes.every(({ heardAt }) => Number.isFinite(heardAt));
  for (const deadline = Date.now() + DRAIN_MS; !isOver() && Date.now() < deadline; ) await sleep(20);
  const after = await costsOf(stage);
  for (const end of endings) end();
  for (const runner of fleet) runner.close();

  const spread = (times: number[]): string =>
    [0.5, 0.95, 0.99].map((share) => `p${100 * share} ${percentile(times, share).toFixed(0)} ms`).join(', ');
  const toBrowser = probes.map(({ sent, heardAt }) => heardAt - sent.dueAt);
  target(`events unacknowledged, of ${all.length} in ${seconds} s`, late(), 0, '');
  target('event to browser, p95', percentile(toBrowser, 0.95), 300, ' ms');
  note(`to a browser: ${spread(toBrowser)}, of ${probes.length}`);
  note(`to its acknowledgement: ${spread(all.map(({ dueAt, ackedAt }) => ackedAt - dueAt))}, of all`);
  noteCosts(before, after, applied);
}
