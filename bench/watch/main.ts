/** What watching costs, and how quickly it acts. Linux only, since it reads /proc. */
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { fromFirstFile, fromScreenAlone } from './latency.ts';
import { megabytesRead, peakMegabytes, percentile, percentOfCore, residentMegabytes } from './meter.ts';
import { Stage } from './stage.ts';
import { targetsFor } from './targets.ts';

const WARM_UP_SECONDS = 20;
const RUNNER_SECONDS = 40;
const OTHER_SECONDS = 10;
const LATENCY_SAMPLES = 20;

const { values: options } = parseArgs({
  options: { check: { type: 'boolean' }, only: { type: 'string' }, 'soak-minutes': { type: 'string', default: '60' } },
});

const target = targetsFor(options);

/** Shares of one core, for a watcher, its children, and what the tmux server does beyond drawing the panes. */
function costAt(count: number): Promise<{ runner: number; baseline: number; megabytes: number }> {
  return Stage.with(count, 0, async (stage) => {
    const { tmuxPid } = stage;
    const drawing = await percentOfCore([tmuxPid], OTHER_SECONDS);
    const baseline = (await percentOfCore([tmuxPid, stage.startBaseline()], OTHER_SECONDS)) - drawing;
    await stage.stopWatchers();
    const pid = await stage.startRunner();
    await sleep(WARM_UP_SECONDS * 1000);
    const runner = (await percentOfCore([tmuxPid, pid], RUNNER_SECONDS)) - drawing;
    const megabytes = peakMegabytes(pid);
    if (stage.control.incidents.size > 0) throw new Error('The runner opened an incident on a healthy pane.');
    console.log(
      `       ${count} panes: runner ${runner.toFixed(1)}% of a core and ${megabytes.toFixed(0)} MB at most; baseline ${baseline.toFixed(1)}%`,
    );
    return { runner, baseline, megabytes };
  });
}

async function cost(): Promise<void> {
  await costAt(10);
  const [hundred, many] = [await costAt(100), await costAt(500)];
  target('CPU at 100 panes, of the baseline’s', (100 * hundred.runner) / hundred.baseline, 100 / 15, '%');
  target('memory at 100 panes', hundred.megabytes, 120, ' MB');
  target('CPU at 500 panes, against 100', many.runner / hundred.runner, 5, '×');
}

function latency(): Promise<void> {
  return Stage.with(100, 0, async (stage) => {
    await stage.startRunner();
    target(
      'first file to nudge submitted, p95',
      percentile(await fromFirstFile(stage, LATENCY_SAMPLES), 0.95),
      300,
      ' ms',
    );
    target(
      'screen alone to nudge submitted, p95',
      percentile(await fromScreenAlone(stage, LATENCY_SAMPLES), 0.95),
      1500,
      ' ms',
    );
  });
}

/** From the runner's start, so that finding its place in the file counts. Bytes are steadier than CPU time at this size. */
async function transcript(): Promise<void> {
  const follow = (bytes: number): Promise<{ read: number; memory: number }> =>
    Stage.with(10, bytes, async (stage) => {
      const pid = await stage.startRunner();
      await sleep(WARM_UP_SECONDS * 1000);
      return { read: megabytesRead(pid), memory: peakMegabytes(pid) };
    });
  const [small, large] = [await follow(2 ** 20), await follow(500 * 2 ** 20)];
  target('bytes read with a 500 MB transcript, against 1 MB', large.read / small.read, 1.1, '×');
  target('memory with a 500 MB transcript, against 1 MB', large.memory / small.memory, 1.1, '×');
}

/** Collections move resident memory by a twentieth, so a soak of a few minutes shows nothing either way. */
function soak(): Promise<void> {
  const minutes = Number(options['soak-minutes']);
  return Stage.with(100, 0, async (stage) => {
    const pid = await stage.startRunner();
    const samples: number[] = [];
    for (let second = 0; second < minutes * 60; second += 1)
      samples.push(await sleep(1000).then(() => residentMegabytes(pid)));
    const quarter = (index: number): number =>
      percentile(samples.slice((index * samples.length) / 4, ((index + 1) * samples.length) / 4), 0.5);
    console.log(
      `       memory by quarter of ${minutes} minutes: ${[0, 1, 2, 3].map((index) => quarter(index).toFixed(0)).join(', ')} MB`,
    );
    target('memory in the last quarter, against the second', quarter(3) / quarter(1), 1.05, '×');
  });
}

const parts = Object.entries({ cost, latency, transcript, soak });
const chosen = parts.filter(([name]) => (options.only ?? name) === name);
if (chosen.length === 0 || !(Number(options['soak-minutes']) > 0) || process.platform !== 'linux') {
  console.error(
    `This runs on Linux, with --check, --only ${parts.map(([name]) => name).join('|')} and --soak-minutes N.`,
  );
  process.exit(2);
}
for (const [, measure] of chosen) await measure();
