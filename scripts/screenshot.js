/** `npm run screenshot` makes the README's picture of Overview from `steward demo`. */
import { once } from 'node:events';
import { join } from 'node:path';
import { prepare, ROOT } from './prepare.js';
import { installBrowser } from './test-tools.js';

const PICTURE = 'docs/images/overview.png';
const VIEWPORT = { width: 1360, height: 915 };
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
  await page.goto(url);
  await page.getByRole('link', { name: 'Open the inbox' }).waitFor();
  await page.getByRole('list', { name: 'Timeline' }).waitFor();
  const { length } = await page.screenshot({ path: join(ROOT, PICTURE), animations: 'disabled' });
  console.log(`${PICTURE}: ${Math.round(length / 1000)} kB`);
} finally {
  await browser.close();
  demo.kill();
  await demo.catch(() => {});
}
