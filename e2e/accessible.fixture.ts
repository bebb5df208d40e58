import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { expect } from '@playwright/test';

export const DESKTOP = { width: 1280, height: 800 };
export const PHONE = { width: 390, height: 844 };

const require = createRequire(import.meta.url);
const AXE = readFileSync(require.resolve('axe-core/axe.min.js'), 'utf8');

/** Runs in the page. Describing the nodes that pass, and sending them back, would take most of the time. */
async function violationsOf(options) {
  const { violations } = await axe.run({ ...options, resultTypes: ['violations'], selectors: false });
  return violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html.slice(0, 160)).join(' | ')}`);
}

/** The page as it stands: no axe violation in light or dark, nothing that scrolls sideways, nothing from another host. */
export async function expectAccessible(page) {
  const faults = [];
  if (await page.evaluate(() => !window.axe)) await page.evaluate(AXE);
  for (const colorScheme of ['dark', 'light']) {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    await page.evaluate(() => {
      for (const animation of document.getAnimations()) {
        if (animation.effect.getComputedTiming().endTime !== Number.POSITIVE_INFINITY) animation.finish();
      }
    });
    // Only colours differ between the two.
    const violations = await page.evaluate(violationsOf, colorScheme === 'dark' ? { runOnly: ['color-contrast'] } : {});
    faults.push(...violations.map((violation) => `${colorScheme} ${violation}`));
  }
  const { overflow, strangers } = await page.evaluate(() => ({
    overflow: Math.max(
      ...[document.documentElement, ...document.querySelectorAll('main')].map(
        (box) => box.scrollWidth - box.clientWidth,
      ),
    ),
    strangers: performance
      .getEntriesByType('resource')
      .map(({ name }) => name)
      .filter((address) => new URL(address).origin !== location.origin),
  }));
  expect({ faults, overflow, strangers }, page.url()).toEqual({ faults: [], overflow: 0, strangers: [] });
}
