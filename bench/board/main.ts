/** What a board of 1,000 cards costs the browser, against one of 60, which just as surely fills the screen. */
import { parseArgs } from 'node:util';
import { percentile } from '../watch/meter.ts';
import { GESTURES } from './gestures.ts';
import { type Board, withStage } from './stage.ts';

const { values: options } = parseArgs({
  options: { check: { type: 'boolean' }, rounds: { type: 'string', default: '7' } },
});
const rounds = Number(options.rounds);
if (!Number.isInteger(rounds) || rounds < 1 || rounds > 100) {
  console.error('This takes --check, and --rounds N from 1 to 100.');
  process.exit(2);
}

type Sample = { board: Board; gesture: string; busyMs: number; elapsedMs: number };

await withStage(async (stage) => {
  const [small, large] = [await stage.addBoard(40, 20), await stage.addBoard(900, 100)];
  const { page } = stage;
  const devtools = await page.context().newCDPSession(page);
  // The page's thread is timed by the CPU that it uses, which other work on the machine hardly moves.
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
  async function busyMs(): Promise<number> {
    const { metrics } = await devtools.send('Performance.getMetrics');
    return 1000 * (metrics.find(({ name }) => name === 'ThreadTime')?.value ?? Number.NaN);
  }

  const samples: Sample[] = [];
  const tilesDrawn = new Map<Board, number>();
  // Round 0 only warms up. The boards take turns, so that a slow spell falls on both.
  for (let round = 0; round <= rounds; round += 1) {
    for (const board of [small, large]) {
      // Loading a page empties its cache of cards. It also restarts the thread's clock, so no gesture may do it.
      await page.goto(new URL('/account', page.url()).href);
      await page.locator('h1').waitFor();
      for (const { name, steps, make } of GESTURES) {
        const [busyBefore, startedAt] = [await busyMs(), performance.now()];
        await make(stage, board);
        const elapsedMs = (performance.now() - startedAt) / steps;
        const sample = { board, gesture: name, elapsedMs, busyMs: ((await busyMs()) - busyBefore) / steps };
        if (!(sample.busyMs > 0)) throw new Error(`Chromium gave no CPU time for ${name}.`);
        if (round > 0) samples.push(sample);
      }
      tilesDrawn.set(board, await page.locator('article').count());
    }
  }

  function median(board: Board, gesture: string, figure: 'busyMs' | 'elapsedMs'): number {
    const own = samples.filter((sample) => sample.board === board && sample.gesture === gesture);
    return percentile(
      own.map((sample) => sample[figure]),
      0.5,
    );
  }

  console.log(`At 1,000 cards against 60, in the page's CPU time. Each figure is the median of ${rounds}.`);
  for (const { name, most } of GESTURES) {
    const [few, many] = [median(small, name, 'busyMs'), median(large, name, 'busyMs')];
    const met = many / few <= most;
    const clock = [large, small].map((board) => median(board, name, 'elapsedMs').toFixed(0)).join(' against ');
    console.log(
      `${met ? 'met   ' : 'MISSED'} ${name}: ${(many / few).toFixed(2)}× (at most ${most}×), ${many.toFixed(1)} against ${few.toFixed(1)} ms; by the clock, ${clock} ms`,
    );
    if (!met && options.check) process.exitCode = 1;
  }
  console.log(`       tiles drawn: ${tilesDrawn.get(large)} against ${tilesDrawn.get(small)}`);
});
