/** `npm run screenshot` makes the README's picture, in light and dark, from `steward demo`. */
import { once } from 'node:events';
import { join } from 'node:path';
import { prepare, ROOT } from './prepare.js';
import { installBrowser } from './test-tools.js';

const VIEWPORT = { width: 1440, height: 720 };
const NIGHT_MS = 90_000;

await prepare(['node', 'web']);
const executablePath = await installBrowser();
const { chromium } = await import('@playwright/test');
const { execa } = await import('execa');

const demo = execa(process.execPath, [join(ROOT, 'dist/cli.js'), 'demo', '--no-open', '--json']);
const browser = await chromium.launch({ executablePath });
try {
  const [line] = await Promise.race([once(demo.stdout, 'data'), demo.then(() => [])]);
  const { url, signInUrl } = JSON.parse(line);
  const page = await browser.newPage({ viewport: VIEWPORT, deviceScaleFactor: 1.5, reducedMotion: 'reduce' });
  await page.goto(signInUrl);
  await page.goto(`${url}/digest`);
  await page.getByText('While you were away').first().waitFor({ timeout: NIGHT_MS });
  await page.goto(`${url}/p/demo-shop`);
  await page.getByText('Round tax once per order').waitFor();
  for (const colorScheme of /** @type {const} */ (['light', 'dark'])) {
    await page.emulateMedia({ colorScheme });
    const path = `docs/images/demo-${colorScheme}.png`;
    const { length } = await page.screenshot({ path: join(ROOT, path), animations: 'disabled' });
    console.log(`${path}: ${Math.round(length / 1024)} kB`);
  }
} finally {
  await browser.close();
  demo.kill();
  await demo.catch(() => {});
}
