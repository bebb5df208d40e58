import { afterAll, beforeAll, expect, test } from 'vitest';
import { loadSimulation } from './bundle.ts';
import { openScratchDatabase } from './database.fixture.ts';
import { BUGS } from './planted.ts';

const ROOT = new URL('..', import.meta.url);
const SEEDS = 200;
const SEARCHED_SEEDS = 1000;
const SLOW_MS = 900_000;

/** A run that never met one of these would prove less than it claims. */
const MUST_HAPPEN = [
  ...['nudge', 'dismiss', 'resume', 'runner killed', 'power cut', 'disk full', 'server killed'],
  ...['worker killed after sending', 'clock set back', 'clock set forward', 'journal compacted', 'journal forgotten'],
  ...['message dropped', 'message repeated', 'message reordered', 'late batch refused', 'chat refused'],
  ...['incident resolved', 'incident delivered'],
];

let database;
let simulate;
beforeAll(async () => {
  [database, simulate] = await Promise.all([openScratchDatabase(), loadSimulation(ROOT, 'test')]);
});
afterAll(() => database.remove());

test(`${SEEDS} nights of faults break no promise`, { timeout: SLOW_MS }, async () => {
  const [failures, happened] = [[], new Set()];
  for (let seed = 1; seed <= SEEDS; seed++) {
    const { broken, counts } = await simulate(database.prisma, seed);
    if (broken) failures.push(`${broken}. Replay it: npm run simulate -- --seed ${seed}`);
    for (const what of Object.keys(counts)) happened.add(what);
  }
  expect(failures).toEqual([]);
  expect(MUST_HAPPEN.filter((what) => !happened.has(what))).toEqual([]);
});

test('a seed gives the same night whatever ran before it, and another seed another', async () => {
  const traces = [];
  for (const seed of [7, 8, 9, 9, 8, 7]) traces.push((await simulate(database.prisma, seed)).lines.join('\n'));
  expect(traces).toEqual(traces.toReversed());
  expect(new Set(traces).size).toBe(3);
});

test.for(Object.entries(BUGS))('the planted bug %s is caught', { timeout: SLOW_MS }, async ([name, bug]) => {
  const buggy = await loadSimulation(ROOT, `test-${name}`, [bug]);
  let broken = '';
  for (let tried = 0; tried < SEARCHED_SEEDS && !bug.caught.test(broken); tried++) {
    broken = (await buggy(database.prisma, bug.seed + tried)).broken ?? '';
  }
  expect(broken).toMatch(bug.caught);
});
