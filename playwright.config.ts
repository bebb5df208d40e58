import { defineConfig } from '@playwright/test';
import which from 'which';

const chromium = process.env.CHROMIUM_PATH || which.sync('chromium', { nothrow: true });

export default defineConfig({
  testDir: 'e2e',
  testMatch: '**/*.spec.ts',
  fullyParallel: true,
  // Most of a journey is waiting, so three share two cores well.
  workers: 3,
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
      args: ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic'],
    },
  },
});
