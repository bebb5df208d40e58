/** What a person does on a board. Each gesture waits to see its effect, so one that did nothing cannot look quick. */
import { expect, type Locator, type Page } from '@playwright/test';
import type { Board, Stage } from './stage.ts';

/** `make` is done once, and is divided by `steps`. `most` is its target, as a multiple of the small board's cost. */
export type Gesture = {
  name: string;
  steps: number;
  most: number;
  make: (stage: Stage, board: Board) => Promise<void>;
};

/** What follows the hand may cost little more on a large board. What must read every card may cost more. */
const FOLLOWING = 1.5;
const READING = 3;
const STEPS = 20;

// CSS selectors throughout: finding by role runs in the page, and would be counted as the board's own work.
const backlog = (page: Page): Locator => page.locator('section[aria-label=Backlog]');
const tile = (page: Page, id: string | undefined): Locator => page.locator(`article[data-card="${id}"]`);
const nextFrame = (page: Page): Promise<unknown> => page.evaluate(() => new Promise(requestAnimationFrame));

async function open({ page }: Stage, { path, drafts }: Board): Promise<void> {
  await page.locator(`nav[aria-label=Main] a[href="${path}"]`).click();
  await tile(page, drafts[0]?.id).waitFor();
}

async function scroll({ page }: Stage, { drafts }: Board): Promise<void> {
  const list = backlog(page).locator('ul');
  const scrollBy = (pixels: number): Promise<void> =>
    list.evaluate(
      async ({ parentElement }, { pixels, frames }) => {
        for (let frame = 0; frame < frames; frame += 1) {
          parentElement?.scrollBy(0, pixels);
          await new Promise(requestAnimationFrame);
        }
      },
      { pixels, frames: STEPS },
    );
  await scrollBy(100);
  await tile(page, drafts[0]?.id).waitFor({ state: 'detached' });
  await scrollBy(-100);
  await tile(page, drafts[0]?.id).waitFor();
}

async function walk({ page }: Stage, { drafts }: Board): Promise<void> {
  await tile(page, drafts[0]?.id).locator('a').focus();
  for (const key of ['ArrowDown', 'ArrowUp']) {
    for (let step = 0; step < STEPS / 2; step += 1) await page.keyboard.press(key).then(() => nextFrame(page));
    await expect(tile(page, drafts[key === 'ArrowUp' ? 0 : STEPS / 2]?.id).locator('a')).toBeFocused();
  }
}

async function drag({ page }: Stage, { drafts }: Board): Promise<void> {
  const { x = 0, y = 0 } = (await tile(page, drafts[0]?.id).boundingBox()) ?? {};
  await page.mouse.move(x + 40, y + 30);
  await page.mouse.down();
  for (let step = 1; step <= STEPS; step += 1) {
    await page.mouse.move(x + 40, y + 30 + step * 15);
    await nextFrame(page);
  }
  await page.locator('[role=status]', { hasText: /Place [2-9] of/ }).waitFor({ state: 'attached' });
  await page.keyboard.press('Escape');
  await page.mouse.up();
}

async function search({ page }: Stage, { drafts }: Board): Promise<void> {
  const box = page.locator('input[type=search]');
  await box.fill('follows');
  await tile(page, drafts[0]?.id).waitFor({ state: 'detached' });
  await box.fill('');
  await tile(page, drafts[0]?.id).waitFor();
}

async function hearNews({ page, api }: Stage, { drafts }: Board): Promise<void> {
  const { id, title } = drafts[0] ?? {};
  for (const news of ['Renamed elsewhere', title]) {
    await api('PATCH', `/tasks/${id}`, { title: news });
    await tile(page, id).filter({ hasText: news }).waitFor();
  }
}

export const GESTURES: Gesture[] = [
  { name: 'opening the board', steps: 1, most: READING, make: open },
  { name: 'a frame of scrolling', steps: 2 * STEPS, most: FOLLOWING, make: scroll },
  { name: 'an arrow key', steps: STEPS, most: FOLLOWING, make: walk },
  { name: 'a frame of dragging', steps: STEPS, most: FOLLOWING, make: drag },
  { name: 'a search', steps: 2, most: READING, make: search },
  { name: 'news of one card', steps: 2, most: READING, make: hearNews },
];
