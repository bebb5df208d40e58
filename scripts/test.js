/** `npm test` sets up and checks everything. `npm run test:fast -- [PATH…]` runs the static checks and some unit tests. */
import { prepare, ROOT } from './prepare.js';
import { step } from './step.js';
import { installAgents, installBrowser, installPnpm, installSystemPrograms } from './test-tools.js';

const QUICK_TESTS = ['packages/core', 'packages/protocol', 'apps/web', 'apps/cli/text-file', 'apps/cli/output'];

/** @param {unknown} error */
const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * @param {string} title
 * @param {string[]} argv a program from node_modules, and its arguments
 * @param {{ loud?: boolean, env?: Record<string, string> }} options
 * @returns {Promise<void>}
 */
const tool = (title, [program, ...args], options = {}) =>
  step(title, [`${ROOT}/node_modules/.bin/${program}`, ...args], { cwd: ROOT, ...options });

/** @param {{ loud?: boolean }} options */
async function checkSource(options = {}) {
  await prepare(['client']);
  await tool('Linting', ['biome', 'check', '--error-on-warnings'], options);
  await tool('Checking types', ['tsc'], options);
  await tool('Checking the web app’s types', ['tsc', '--project', 'apps/web'], options);
  await tool('Checking the import rules', ['depcruise', 'apps', 'bin', 'packages', 'runner', 'scripts'], options);
  await tool('Looking for unused code', ['knip'], options);
}

/** @param {string[]} paths */
async function testFast(paths) {
  await checkSource();
  if (paths.length > 0) await Promise.all([installSystemPrograms(), installAgents(), installPnpm()]);
  await tool('Unit tests', ['vitest', 'run', ...(paths.length > 0 ? paths : QUICK_TESTS)], { loud: true });
}

async function testAll() {
  await Promise.all([prepare(['node', 'web']), installSystemPrograms(), installAgents(), installPnpm()]);
  const env = { CHROMIUM_PATH: await installBrowser() };
  /** @type {(title: string, project: string, workers: number) => Promise<void>} */
  const vitest = (title, project, workers) =>
    tool(title, ['vitest', 'run', '--project', project], {
      loud: true,
      env: { ...env, VITEST_MAX_WORKERS: `${workers}` },
    });

  // Those that mostly wait alternate with those that mostly compute, so each fills the time that the other leaves.
  const suites = [
    () => vitest('Tests of the host', 'host', 3),
    () => checkSource({ loud: true }),
    () => vitest('Tests of the rules and the control plane', 'control', 2),
    () => tool('Journeys in the browser', ['playwright', 'test'], { loud: true, env }),
    () => vitest('Install checks', 'install', 1),
  ];
  /** @type {unknown[]} */
  const failures = [];
  /** Takes the next suite, whatever the one before it found. */
  async function lane() {
    for (let suite = suites.shift(); suite; suite = suites.shift())
      await suite().catch((error) => failures.push(error));
  }
  await Promise.all([lane(), lane()]);
  if (failures.length > 0) throw new Error(failures.map(messageOf).join('\n'));
}

try {
  const [mode, ...paths] = process.argv.slice(2);
  await (mode === '--fast' ? testFast(paths) : testAll());
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
