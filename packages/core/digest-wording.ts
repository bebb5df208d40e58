/** The words of a digest, which are the same in the web app, in a message and in a terminal. */
import { isAboutHost } from './alarms.ts';
import type { Chip } from './chips.ts';
import { cardPath, fleetPath, runnersPath, standingPath } from './paths.ts';
import type { Lapse } from './receipt.ts';
import { type DutyKind, nameOfDuty } from './standing/duty.ts';

export const DIGEST_SECTIONS = [
  ['done', 'Done'],
  ['stuck', 'Stuck and why'],
  ['waiting', 'Waiting on you'],
] as const;

export const AWAY_TITLE = 'While you were away';
export const STANDING_TITLE = 'Standing work';
export const QUIET_DIGEST = 'Nothing done, stuck or waiting.';

export const digestPath = (id: string): string => `/digest/${id}`;

type Subject = { taskId: string | null; sessionId: string | null; dutyId?: string; kind?: string };

export function digestLinePath(project: { name: string }, { taskId, sessionId, dutyId, kind }: Subject): string {
  if (taskId) return cardPath(project, taskId);
  if (dutyId) return standingPath(project, dutyId);
  if (isAboutHost(kind)) return runnersPath();
  return kind === 'budget' ? '/spend' : fleetPath(sessionId);
}

export const hasLines = (digest: Record<'done' | 'stuck' | 'waiting', unknown[]>): boolean =>
  DIGEST_SECTIONS.some(([key]) => digest[key].length > 0);

type DutyTold = {
  dutyId: string;
  kind: DutyKind;
  name: string;
  chip: Chip;
  line: string | null;
  did: string[];
  didMore: number;
};

export type StandingLine = { dutyId: string | null; title: string; text: string; tone: Chip['tone'] };

const isUnsettled = ({ chip }: DutyTold): boolean => chip.tone === 'needs_you' || chip.tone === 'steward';
const hasNews = (duty: DutyTold): boolean => isUnsettled(duty) || duty.did.length > 0;

function ownLine(duty: DutyTold): StandingLine {
  const { dutyId, chip, line, did, didMore } = duty;
  const parts = new Set([
    chip.text,
    isUnsettled(duty) && line,
    did.join(' → '),
    didMore > 0 && `and ${didMore} earlier`,
  ]);
  return { dutyId, title: nameOfDuty(duty), text: [...parts].filter(Boolean).join(' · '), tone: chip.tone };
}

/** "2 probes passing, rhythm nightly done" */
function countQuiet(duties: DutyTold[]): string {
  const alike = new Map<string, string>();
  for (const { kind, name, chip } of duties) {
    const { length } = duties.filter((other) => other.kind === kind && other.chip.text === chip.text);
    const who = length > 1 ? `${length} ${kind}s` : kind === 'world' ? 'the world' : `${kind} ${name}`;
    alike.set(`${kind} ${chip.text}`, `${who} ${chip.text.charAt(0).toLowerCase()}${chip.text.slice(1)}`);
  }
  return [...alike.values()].join(', ');
}

/** A line for each duty with news, those that need a person first, and then one line for all the rest. */
export function standingLines({ standing = [] }: { standing?: DutyTold[] }): StandingLine[] {
  const needs = ({ tone }: StandingLine): number => Number(tone === 'needs_you');
  const lines = standing
    .filter(hasNews)
    .map(ownLine)
    .sort((a, b) => needs(b) - needs(a));
  const quiet = standing.filter((duty) => !hasNews(duty));
  if (quiet.length === 0) return lines;
  const title = lines.length > 0 ? 'The rest' : 'No news';
  return [...lines, { dutyId: null, title, text: countQuiet(quiet), tone: 'neutral' }];
}

/** "under 1 min", "45 min", "7 h 5 min" */
export function describeMinutes(count: number): string {
  const [whole, rest] = [Math.floor(count / 60), count % 60];
  return [whole > 0 && `${whole} h`, rest > 0 && `${rest} min`].filter(Boolean).join(' ') || 'under 1 min';
}

/** "Jun 1, 09:00 – Jun 2, 09:00" */
export function describeWindow({ from, to }: { from: string; to: string }, timeZone?: string): string {
  const day = new Intl.DateTimeFormat('en', { month: 'short', day: 'numeric', timeZone });
  const clock = new Intl.DateTimeFormat('en', { timeStyle: 'short', hourCycle: 'h23', timeZone });
  const [start, end] = [new Date(from), new Date(to)];
  const endDay = day.format(end) === day.format(start) ? '' : `${day.format(end)}, `;
  return `${day.format(start)}, ${clock.format(start)} – ${endDay}${clock.format(end)}`;
}

type Unwatched = { runner: string; cause: Lapse['cause']; minutes: number };
type Receipt = { fixes: number; stalledMinutes: number; unwatchedMinutes: number; unwatched: Unwatched[] };

export const LAPSE_WORDS: Record<Lapse['cause'], (runner: string) => string> = {
  not_running: (runner) => `Steward was not running on ${runner}`,
  asleep: (runner) => `${runner} was asleep`,
  tmux_silent: (runner) => `tmux gave no answer on ${runner}`,
  unreported: (runner) => `${runner} has not reported`,
};

export function describeWatch({ unwatchedMinutes, unwatched }: Receipt): string[] {
  if (unwatched.length === 0) return ['watched throughout'];
  const known = unwatched.filter(({ cause }) => cause !== 'unreported');
  const unknown = unwatched.filter(({ cause }) => cause === 'unreported');
  const why = known.map(({ cause, runner }) => LAPSE_WORDS[cause](runner)).join('; ');
  return [
    ...(why ? [`nobody was watching for ${describeMinutes(unwatchedMinutes)} (${why})`] : []),
    ...unknown.map(
      ({ runner, minutes }) =>
        `${LAPSE_WORDS.unreported(runner)} for ${describeMinutes(minutes)}, so news may be missing`,
    ),
  ];
}

export const describeFixes = (fixes: number): string => `${fixes} ${fixes === 1 ? 'fix' : 'fixes'} made`;

/** "2 fixes made · 14 min lost to stalls · nobody was watching for 3 h (laptop was asleep)" */
export function describeReceipt(receipt: Receipt): string {
  const { fixes, stalledMinutes } = receipt;
  return [
    describeFixes(fixes),
    `${stalledMinutes === 0 ? '0 min' : describeMinutes(stalledMinutes)} lost to stalls`,
    ...describeWatch(receipt),
  ].join(' · ');
}
