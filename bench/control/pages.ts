/** How long the API takes to answer for the board and for Activity, at 100,000 entries and then at a million. */
import { statusOf } from '@steward/core';
import { API_PREFIX, taskRecord } from '@steward/protocol';
import { percentile } from '../watch/meter.ts';
import { note, type Target } from '../watch/targets.ts';
import { OLD_WORDS, RARE_WORDS, writeHistory } from './history.ts';
import { finishedTask, workingTask } from './records.ts';
import { enrol } from './runner.ts';
import type { Stage } from './stage.ts';

const [FEW, MANY] = [100_000, 1_000_000];
const BOARD_CARDS = 1000;
const BOARD_RUNNERS = 10;
const SMALL_PROJECTS = 20;
const SMALL_CARDS = 50;
const WARM_UPS = 10;
const SAMPLES = 60;

/** `rows` is how many the answer must hold at least, so that a filter cannot be quick by finding nothing. */
type Page = { name: string; path: string; rows: number };

function activity(name: string, filters: Record<string, string>, rows: number): Page {
  return { name: `Activity ${name}`, path: `/activity?${new URLSearchParams(filters)}`, rows };
}

const BOARD: Page = { name: 'the board of 1,000 cards', path: '/tasks?project=large', rows: BOARD_CARDS };
const PAGES: Page[] = [
  BOARD,
  activity('of all projects', {}, 50),
  activity('of a small project', { project: 'small-3' }, 50),
  activity('of a card', { taskId: 'large-card-7' }, 50),
  activity('of a rare type', { type: 'project' }, 5),
  activity('of a rare event', { type: 'steward', event: 'needs_you' }, 5),
  activity('of a small project and an event', { project: 'small-3', type: 'steward', event: 'resolved' }, 50),
  activity('far back', { before: `${Date.now() - 295 * 86_400_000}-0` }, 50),
  activity('with a common word', { search: 'nudged' }, 50),
  activity('with a rare word', { search: RARE_WORDS }, 5),
  activity('with words of long ago', { search: OLD_WORDS }, 50),
  activity('with a card’s title', { search: 'part 7 of large' }, 50),
  activity('with words that nothing has', { search: 'no such thing' }, 0),
  activity('with a word, in a project', { search: RARE_WORDS, project: 'large' }, 5),
];

/** A tenth of the cards are at work, a tenth wait for review, and the rest are done. */
async function fillProject(stage: Stage, projectId: string, count: number, runners: number): Promise<void> {
  const hostOf = (index: number): string => `${projectId}-host-${index % runners}`;
  for (let index = 0; index < runners; index += 1) await enrol(stage, hostOf(index), [projectId]);
  const cards = Array.from({ length: count }, (_, index) => {
    const [begun, tenth] = [workingTask(projectId, hostOf(index), index + 1), Math.floor((10 * index) / count)];
    const task = tenth === 0 ? begun : finishedTask(begun, tenth > 1);
    const times = { createdAt: new Date(), updatedAt: new Date() };
    return {
      ...task,
      ...times,
      position: index,
      status: statusOf(task),
      task: taskRecord.encode({ ...task, brief: '' }),
    };
  });
  await stage.sql.query('INSERT INTO "Card" SELECT * FROM jsonb_populate_recordset(NULL::"Card", $1)', [
    JSON.stringify(cards),
  ]);
}

async function timeOnce({ url, headers }: Stage, { path, rows }: Page): Promise<number> {
  const startedAt = performance.now();
  const response = await fetch(url + API_PREFIX + path, { headers });
  const text = await response.text();
  const elapsedMs = performance.now() - startedAt;
  const answer = JSON.parse(text);
  if (!((Array.isArray(answer) ? answer : answer.entries).length >= rows))
    throw new Error(`${path} answered ${text.slice(0, 500)}`);
  return elapsedMs;
}

/** The pages take turns, so that a slow spell falls on all of them. */
async function timeAll(stage: Stage): Promise<number[][]> {
  const times = PAGES.map((): number[] => []);
  for (let turn = 0; turn < WARM_UPS + SAMPLES; turn += 1) {
    for (const [index, page] of PAGES.entries()) times[index]?.push(await timeOnce(stage, page));
  }
  return times.map((own) => own.slice(WARM_UPS));
}

export async function measurePages(stage: Stage, target: Target): Promise<void> {
  await Promise.all([
    fillProject(stage, 'large', BOARD_CARDS, BOARD_RUNNERS),
    ...Array.from({ length: SMALL_PROJECTS }, (_, index) => fillProject(stage, `small-${index}`, SMALL_CARDS, 1)),
  ]);
  await writeHistory(stage, 0, FEW);
  note(`${BOARD.name}, on a server that has just started: ${(await timeOnce(stage, BOARD)).toFixed(0)} ms`);
  const atFew = await timeAll(stage);
  await writeHistory(stage, FEW, MANY);
  const atMany = await timeAll(stage);

  note('each at a million entries: its p95, then its median against that at 100,000');
  for (const [index, { name }] of PAGES.entries()) {
    const [few = [], many = []] = [atFew[index], atMany[index]];
    const [before, after] = [percentile(few, 0.5), percentile(many, 0.5)];
    target(name, percentile(many, 0.95), 100, ' ms');
    target(`  ${after.toFixed(1)} ms against ${before.toFixed(1)}`, after / before, 2, '×');
  }
}
