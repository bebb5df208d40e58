/** `npm run icons` draws the installed app's icons in apps/web/public from apps/web/app/icon.svg. */
import { readFileSync } from 'node:fs';
import { chromium } from '@playwright/test';
import which from 'which';

const logo = readFileSync('apps/web/app/icon.svg', 'utf8');
/** A phone cuts its own shape out of these, and the moon lies well inside the part that every shape keeps. */
const square = logo.replace(/ rx="\d+"/, '');
/** Android's status bar shows only the outline. */
const outline = logo.replace(/<rect[^>]*>/, '').replace('0 0 24 24', '4 4 16 16');

const ICONS = [
  { name: '192', svg: logo, size: 192 },
  { name: '512', svg: logo, size: 512 },
  { name: 'maskable', svg: square, size: 512 },
  { name: 'apple', svg: square, size: 180 },
  { name: 'badge', svg: outline, size: 96 },
];

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM_PATH || which.sync('chromium', { nothrow: true }) || undefined,
});
for (const { name, svg, size } of ICONS) {
  const page = await browser.newPage({ viewport: { width: size, height: size } });
  await page.setContent(`<style>body { margin: 0 } svg { display: block }</style>${svg}`);
  await page.screenshot({ path: `apps/web/public/icon-${name}.png`, omitBackground: true });
}
await browser.close();
