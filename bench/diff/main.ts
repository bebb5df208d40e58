/** How long a reader waits on a diff of 5,000 changed lines, against one of 100, through the real runner and server. */
import { parseArgs } from 'node:util';
import type { Page } from '@playwright/test';
import { withStage } from '../board/stage.ts';
import { percentile } from '../watch/meter.ts';
import { finishCard, type Shape } from './cards.ts';

const ROUNDS = 5;
const MOST_TIMES = 3;
const SMALL: Shape = { name: '100 lines in 2 files', files: 2, changedLines: 100 };
const LARGE: Shape[] = [
  { name: '5,000 lines in 100 files', files: 100, changedLines: 5000 },
  { name: '5,000 lines in 1 file', files: 1, changedLines: 5000 },
];

const { values: options } = parseArgs({ options: { check: { type: 'boolean' } } });

/** Runs in the page, so that no figure holds the driver's own delays. Each ends when its result has been painted. */
async function read(): Promise<Record<string, number>> {
  const painted = (): Promise<void> => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const find = (selector: string): HTMLElement | null => document.querySelector(selector);
  async function time(act: (step: number) => void, shows: string, steps = 1): Promise<number> {
    const startedAt = performance.now();
    for (let step = 0; step < steps; step += 1) {
      act(step);
      do {
        await painted();
        if (performance.now() - startedAt > 60_000) throw new Error(`Nothing matched ${shows}.`);
      } while (!find(shows));
    }
    return (performance.now() - startedAt) / steps;
  }
  const openTab = (): unknown =>
    find('[role=tab][id$=diff]')?.dispatchEvent(new MouseEvent('mousedown', { bubbles: true }));
  const coloured = '.diff .hljs-keyword';
  return {
    'open, until highlighted': await time(openTab, coloured),
    'scroll by a screen': await time(() => find('.diff')?.scrollBy(0, 600), coloured, 8),
    'switch to split': await time(() => find('[aria-label=Layout] :last-child')?.click(), '[data-side=new]'),
    'start a comment': await time(() => find('[data-side=new]')?.click(), '.diff textarea'),
    'type a letter': await time(() => document.execCommand('insertText', false, 'a'), '.diff textarea:not(:empty)', 8),
  };
}

async function sample(page: Page, url: string): Promise<Record<string, number>> {
  await page.evaluate(() => [localStorage.clear(), sessionStorage.clear()]);
  await page.goto(url);
  await page.getByRole('tab', { name: 'Diff' }).waitFor();
  return page.evaluate(read);
}

await withStage(async (stage) => {
  const cards = await Promise.all(
    [SMALL, ...LARGE].map(async (shape) => ({ shape, url: await finishCard(stage, shape) })),
  );
  const samples: { shape: Shape; times: Record<string, number> }[] = [];
  // Round 0 only warms up. The cards take turns, so that a slow spell falls on all of them.
  for (let round = 0; round <= ROUNDS; round += 1) {
    for (const { shape, url } of cards) {
      const times = await sample(stage.page, url);
      if (round > 0) samples.push({ shape, times });
    }
  }
  const median = (of: Shape, gesture: string): number =>
    percentile(
      samples.filter(({ shape }) => shape === of).map(({ times }) => times[gesture] ?? Number.NaN),
      0.5,
    );

  for (const shape of LARGE) {
    console.log(`${shape.name}, against ${SMALL.name}. Each figure is the median of ${ROUNDS}.`);
    for (const gesture of Object.keys(samples[0]?.times ?? {})) {
      const [small, large] = [median(SMALL, gesture), median(shape, gesture)];
      const met = large / small <= MOST_TIMES;
      console.log(
        `${met ? 'met   ' : 'MISSED'} ${gesture}: ${(large / small).toFixed(2)}× (at most ${MOST_TIMES}×), ${large.toFixed(0)} against ${small.toFixed(0)} ms`,
      );
      if (!met && options.check) process.exitCode = 1;
    }
  }
});
