import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hours, minutes, seconds } from '../time.ts';
import {
  afterInputLook,
  asTimePasses,
  beatUpTo,
  changesBesides,
  isInputLookDue,
  LATE_BEAT_MS,
  standingOfRhythm,
  troubleOfRhythm,
  withLastRun,
} from './rhythm.ts';

const MIDNIGHT = Date.UTC(2026, 0, 5);
const NIGHTLY = { everyMs: hours(24), offsetMs: hours(3) };
const HOURLY = { everyMs: hours(1), offsetMs: minutes(10) };
const QUIET = { quietMs: minutes(30) };
const AFTER = { after: 'nightly' };

/** The rules as the runner applies them. The input is a counter, and a run is given its value. */
class Timeline {
  now = MIDNIGHT;
  halted = false;
  leader = null;
  input = 1;
  changedAt = MIDNIGHT;
  runs = [];
  looks = 0;
  lookedAt = null;
  /** Whether the runner dies between filing a run and writing of it. */
  crashes = false;

  constructor(trigger) {
    const base = { kind: 'rhythm', name: 'r', procedure: 'reflect', input: 'repository', paths: [], problem: null };
    this.rhythm = { ...base, trigger, settledAt: this.now, followed: null, fresh: null, last: null };
  }

  tick() {
    const scene = { now: this.now, halted: this.halted, leader: this.leader };
    const last = () => (this.runs.length > 0 ? { ...this.runs.at(-1) } : null);
    this.rhythm = asTimePasses(withLastRun(this.rhythm, last(), scene), scene);
    if (!isInputLookDue(this.rhythm, scene, this.lookedAt)) return this;
    [this.lookedAt, this.looks] = [this.now, this.looks + 1];
    const key = this.input === last()?.input ? null : String(this.input);
    const { rhythm, run } = afterInputLook(this.rhythm, key, scene);
    const { now: at, input, halted, leader, changedAt } = this;
    const overlaps = this.runs.some(({ status }) => status !== 'done');
    const taskId = `t${this.runs.length}`;
    if (run) this.runs.push({ taskId, status: 'running', at, input, halted, leader, changedAt, overlaps });
    if (run && this.crashes) return this.tick();
    this.rhythm = withLastRun(rhythm, last(), scene);
    return this;
  }

  pass(ms) {
    for (const end = this.now + ms; this.now < end; this.tick()) this.now = Math.min(this.now + minutes(1), end);
    return this;
  }
  jump(ms) {
    this.now += ms;
    return this.tick();
  }
  change() {
    return Object.assign(this, { input: this.input + 1, changedAt: this.now });
  }
  lead() {
    return Object.assign(this, { leader: `${this.leader}+` });
  }
  halt(halted) {
    return Object.assign(this, { halted });
  }
  restart() {
    return Object.assign(this, { lookedAt: null });
  }
  end(status = 'done') {
    const run = this.runs.at(-1);
    if (run && run.status !== 'done') run.status = status;
    return this.tick();
  }
  get times() {
    return this.runs.map(({ at }) => new Date(at).toISOString().slice(8, 16));
  }
}

test('an interval runs at its offset, only on new input, and looks at nothing in between', () => {
  const line = new Timeline(NIGHTLY).pass(hours(12)).end().pass(hours(24)).change().pass(hours(24));
  expect(line.times).toEqual(['05T03:00', '07T03:00']);
  expect(line.looks).toBe(3);
});

test('a beat outlasts a restart, and is skipped after a night off, in a pause, and behind an open run', () => {
  const line = new Timeline(NIGHTLY).jump(hours(3) + minutes(5)).end();
  line.change().jump(hours(30)).pass(hours(1));
  line.halt(true).pass(hours(17)).halt(false).pass(hours(24));
  line.end('review').change().pass(hours(24));
  expect(standingOfRhythm(line.rhythm)).toMatchObject({
    chip: { text: 'In review' },
    purpose: 'Runs reflect every day at 03:00 UTC, if the repository has changed',
    line: 'Its run is in review, and no other starts until you merge or close that card.',
  });
  expect(line.end().pass(hours(24)).times).toEqual(['05T03:05', '08T03:00', '10T03:00']);
});

test('a clock that is set back repeats no beat, and one that was a year ahead stops nothing', () => {
  const line = new Timeline(HOURLY).pass(minutes(20)).end().change().jump(-minutes(15)).pass(minutes(30));
  expect(line.times).toEqual(['05T00:10']);
  expect(line.jump(hours(8760)).jump(-hours(8760)).pass(hours(1)).times).toEqual(['05T00:10', '05T01:10']);
  expect(new Timeline(QUIET).jump(hours(8760)).jump(-hours(8760)).pass(hours(1)).times).toEqual(['05T00:30']);
});

test('quiet starts again with each change, and not with a restart', () => {
  const line = new Timeline(QUIET).tick().pass(minutes(20)).change().pass(minutes(20));
  expect(standingOfRhythm(line.rhythm).chip.text).toBe('Waiting for quiet');
  expect(line.restart().pass(hours(1)).end().pass(hours(2)).times).toEqual(['05T00:51']);
});

test('a follower runs once for all that its leader did during a hold, and not without new input', () => {
  const line = new Timeline(AFTER).pass(hours(1)).halt(true).lead().pass(hours(1)).lead().pass(hours(1));
  line.halt(false).tick().end().lead().pass(hours(1)).change().pass(hours(1));
  expect(line.lead().tick().times).toEqual(['05T03:00', '05T05:00']);
});

const upTo = (ms) => fc.integer({ min: seconds(1), max: ms });
const FORWARD = [
  fc.tuple(fc.constant('pass'), upTo(hours(1))),
  fc.tuple(fc.constant('pass'), upTo(hours(2))),
  fc.tuple(fc.constant('jump'), upTo(hours(30))),
  fc.tuple(fc.constant('halt'), fc.constantFrom(false, false, true)),
  fc.tuple(fc.constant('end'), fc.constantFrom('done', 'done', 'blocked', 'review')),
  fc.constantFrom(['change'], ['change'], ['lead']),
];
const stories = (...more) => fc.array(fc.oneof(...FORWARD, ...more), { minLength: 20, maxLength: 60 });
const triggers = fc.constantFrom(HOURLY, QUIET, AFTER);
const ROUGH = [
  fc.constant(['restart']),
  fc.tuple(
    fc.constant('jump'),
    upTo(hours(30)).map((ms) => -ms),
  ),
];

function play(trigger, story, crashes = false) {
  const line = Object.assign(new Timeline(trigger), { crashes });
  for (const [step, given] of story) line[step](given);
  return line;
}
const isUnique = (values) => new Set(values).size === values.length;

test('whatever happens, no run overlaps, starts in a halt, repeats an input or comes before its trigger', () => {
  fc.assert(
    fc.property(triggers, stories(...ROUGH), fc.boolean(), (trigger, story, crashes) => {
      const { runs } = play(trigger, story, crashes);
      expect(runs.filter(({ overlaps, halted }) => overlaps || halted)).toEqual([]);
      expect(isUnique(runs.map(({ input }) => input))).toBe(true);
      if (trigger === AFTER) expect(isUnique([null, ...runs.map(({ leader }) => leader)])).toBe(true);
      if (trigger === HOURLY) expect(runs.filter(({ at }) => at - beatUpTo(HOURLY, at) > LATE_BEAT_MS)).toEqual([]);
    }),
    { seed: 1, numRuns: 200 },
  );
});

test('a beat has one run at most, quiet is waited for, and losing the record of each run changes nothing', () => {
  fc.assert(
    fc.property(triggers, stories(), (trigger, story) => {
      const { runs } = play(trigger, story);
      if (trigger === HOURLY) expect(isUnique(runs.map(({ at }) => beatUpTo(HOURLY, at)))).toBe(true);
      if (trigger === QUIET) expect(runs.filter(({ at, changedAt }) => at - changedAt < QUIET.quietMs)).toEqual([]);
      expect(play(trigger, story, true).runs).toEqual(runs);
    }),
    { seed: 2, numRuns: 200 },
  );
});

test('whatever has happened, new input gets exactly one run once nothing holds it', () => {
  fc.assert(
    fc.property(triggers, stories(...ROUGH), (trigger, story) => {
      const line = play(trigger, story).halt(true).end().change().halt(false).lead();
      const before = line.runs.length;
      expect(line.pass(hours(3)).end().lead().pass(hours(3)).runs.length).toBe(before + 1);
    }),
    { seed: 3, numRuns: 200 },
  );
});

test('a change is its own only if its own work leads all the way there', () => {
  const change = (path, from, to) => ({ path, from, to });
  const own = [change('log', 'b', 'c'), change('log', 'a', 'b'), change('log', 'c', 'a'), change('mixed', 'x', 'y')];
  const seen = [change('log', 'a', 'c'), change('mixed', 'w', 'y'), change('other', 'a', 'b')];
  expect(changesBesides(seen, own).map(({ path }) => path)).toEqual(['mixed', 'other']);
});

test('a person is told of one that has been unable to run for a quarter of an hour', () => {
  const verdictOf = (problem, incident, after) => troubleOfRhythm({ problem }, incident, after * 60_000).verdict;
  const open = { since: 0 };
  expect([
    verdictOf('Gone', null, 99),
    verdictOf('Gone', open, 14),
    verdictOf('Gone', open, 15),
    verdictOf(null, open, 16),
  ]).toEqual(['wait', 'wait', 'escalate', 'resolve']);
});
