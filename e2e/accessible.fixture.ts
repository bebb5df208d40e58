import AxeBuilder from '@axe-core/playwright';
import { expect } from '@playwright/test';

export const DESKTOP = { width: 1280, height: 800 };
export const PHONE = { width: 390, height: 844 };

const summarize = ({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html.slice(0, 160)).join(' | ')}`;

/** The page as it stands: no axe violation in light or dark, nothing that scrolls sideways, nothing from another host. */
export async function expectAccessible(page) {
  const faults = [];
  for (const colorScheme of ['dark', 'light']) {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    await page.evaluate(() => {
      for (const animation of document.getAnimations()) {
        if (animation.effect.getComputedTiming().endTime !== Number.POSITIVE_INFINITY) animation.finish();
      }
    });
    const axe = new AxeBuilder({ page }).setLegacyMode();
    // Only colours differ between the two.
    const { violations } = await (colorScheme === 'dark' ? axe.withRules('color-contrast') : axe).analyze();
    faults.push(...violations.map((violation) => `${colorScheme} ${summarize(violation)}`));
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
