/** `npm test` sets up and checks everything. `npm run test:fast -- [PATH…]` runs the static checks and some unit tests. */
import { prepare, ROOT } from './prepare.js';
import { step } from './step.js';
import { installAgents, installBrowser, installSystemPrograms } from './test-tools.js';

const QUICK_TESTS = ['packages/core', 'packages/protocol', 'apps/web', 'apps/cli/text-file', 'apps/cli/output'];

/**
 * @param {string} title
 * @param {string[]} argv a program from node_modules, and its arguments
 * @param {{ loud?: boolean, env?: Record<string, string> }} options
 * @returns {Promise<void>}
 */
const tool = (title, [program, ...args], options = {}) =>
  step(title, [`${ROOT}/node_modules/.bin/${program}`, ...args], { cwd: ROOT, ...options });

async function checkSource() {
  await prepare(['client']);
  await tool('Linting', ['biome', 'check', '--error-on-warnings']);
  await tool('Checking types', ['tsc']);
  await tool('Checking the web app’s types', ['tsc', '--project', 'apps/web']);
  await tool('Checking the import rules', ['depcruise', 'apps', 'bin', 'packages', 'runner', 'scripts']);
  await tool('Looking for unused code', ['knip']);
}

/** @param {string[]} paths */
async function testFast(paths) {
  await checkSource();
  if (paths.length > 0) await installAgents();
  await tool('Unit tests', ['vitest', 'run', ...(paths.length > 0 ? paths : QUICK_TESTS)], { loud: true });
}

async function testAll() {
  await prepare([]);
  await installSystemPrograms();
  await installAgents();
  const env = { CHROMIUM_PATH: await installBrowser() };
  await checkSource();
  await prepare(['node', 'web']);
  /** @type {(title: string, ...argv: string[]) => () => Promise<void>} */
  const suite =
    (title, ...argv) =>
    () =>
      tool(title, argv, { loud: true, env });
  // Each lane fills the time that the other spends waiting. Both are let finish.
  const lanes = [
    [
      suite('Tests of the host', 'vitest', 'run', '--project', 'host'),
      suite('Journeys in the browser', 'playwright', 'test'),
    ],
    [
      suite('Tests of the rules and the control plane', 'vitest', 'run', '--project', 'control', '--maxWorkers', '2'),
      suite('Install checks', 'vitest', 'run', '--project', 'install'),
    ],
  ];
  const outcomes = await Promise.allSettled(
    lanes.map(async (lane) => {
      for (const run of lane) await run();
    }),
  );
  for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
}

try {
  const [mode, ...paths] = process.argv.slice(2);
  await (mode === '--fast' ? testFast(paths) : testAll());
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
