import { defineConfig } from '@playwright/test';
import which from 'which';
import { optimiseLate } from './scripts/optimise-late.js';

optimiseLate();

const LONGEST = /(every-page|proof|rounds|cluster|demo)\.spec\.ts$/;

/** Chromium heeds only the last such list, so this repeats what matters of Playwright's own. */
const FEATURES_OFF = [
  ...['AvoidUnnecessaryBeforeUnloadCheckSync', 'DestroyProfileOnBrowserClose', 'PaintHolding', 'HttpsUpgrades'],
  ...['HttpsFirstBalancedModeAutoEnable', 'ThirdPartyStoragePartitioning', 'AvoidCorsURLLoaderRestartOnRedirect'],
  ...['LensOverlay', 'MediaRouter', 'OptimizationHints', 'NetworkTimeServiceQuerying', 'AimEnabled'],
  // Each window would spend a second on the pages behind an address bar that nobody sees.
  ...['WebUIOmniboxPopup', 'WebUIOmniboxAimPopup', 'PreloadTopChromeWebUI'],
];

const chromium = process.env.CHROMIUM_PATH || which.sync('chromium', { nothrow: true });

export default defineConfig({
  testDir: 'e2e',
  testMatch: '**/*.spec.ts',
  // The longest start first, so that none is left to run alone at the end.
  projects: [{ testMatch: LONGEST }, { testIgnore: LONGEST }],
  fullyParallel: true,
  // Most of a journey is waiting, so four share two cores well.
  workers: 4,
  forbidOnly: true,
  // One that passes only the second time is listed as flaky.
  retries: process.env.CI ? 1 : 0,
  timeout: 180_000,
  expect: { timeout: 40_000 },
  reporter: 'list',
  use: {
    actionTimeout: 40_000,
    // With no graphics card, one spinner keeps the browser painting for as long as a journey waits.
    contextOptions: { reducedMotion: 'reduce' },
    screenshot: 'only-on-failure',
    launchOptions: {
      ...(chromium ? { executablePath: chromium } : {}),
      args: [
        '--disable-background-networking',
        '--disable-component-update',
        '--disable-sync',
        '--disable-quic',
        '--disable-gpu',
        `--disable-features=${FEATURES_OFF.join()}`,
        // A page here lives for seconds, too short to repay the best of its compilers.
        '--js-flags=--no-turbofan',
      ],
    },
  },
});
