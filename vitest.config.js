import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';
import { OPTIMISE_LATE, optimiseLate } from './scripts/optimise-late.js';

optimiseLate();

const { paths } = JSON.parse(readFileSync(new URL('tsconfig.json', import.meta.url), 'utf8')).compilerOptions;
const alias = Object.entries(paths).map(([find, [file]]) => ({
  find,
  replacement: fileURLToPath(new URL(file, import.meta.url)),
}));

const HOST_TESTS = ['{apps/cli,packages/agents,runner}/**/*.test.ts'];
const INSTALL_CHECKS = 'scripts/install.test.js';

export default defineConfig({
  resolve: { alias },
  test: {
    projects: [
      // Starting a program takes time in proportion to the starter's memory: 2 ms from a new process, and 37 ms from one
      // of a gigabyte. So the tests that drive tmux and git never share a process with those that hold a database.
      { extends: true, test: { name: 'host', globalSetup: 'packages/db/testing.fixture.ts', include: HOST_TESTS } },
      {
        extends: true,
        test: {
          name: 'control',
          globalSetup: 'apps/server/tests/set-up.fixture.ts',
          include: ['{apps,packages,scripts,simulation}/**/*.test.{ts,tsx,js}'],
          exclude: [...HOST_TESTS, INSTALL_CHECKS, '**/.next/**'],
        },
      },
      { extends: true, test: { name: 'install', include: [INSTALL_CHECKS], testTimeout: 600_000 } },
    ],
    // Much of a test is waiting, so three share two cores well. Each loads the server once, not once per file.
    maxWorkers: 3,
    isolate: false,
    execArgv: OPTIMISE_LATE,
    // The real agent CLIs have races of their own on busy cores. A test that needed this is listed with "retry x1".
    retry: process.env.CI ? 1 : 0,
    restoreMocks: true,
    testTimeout: 90_000,
    hookTimeout: 90_000,
    expect: { requireAssertions: true, poll: { timeout: 30_000, interval: 100 } },
  },
});
