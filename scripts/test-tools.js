/** Finds or installs what the tests drive: the pinned agent CLIs, a browser, and the system's programs. */
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { ROOT } from './prepare.js';
import { refresh } from './staleness.js';
import { step } from './step.js';

const CLAUDE_CODE = '@anthropic-ai/claude-code';
/** ccusage reads the files that they write, to check Steward's count against. */
const AGENT_CLIS = { [CLAUDE_CODE]: '2.1.358', '@openai/codex': '0.177.3', ccusage: '20.0.24' };
const BROWSERS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
/** Debian keeps PostgreSQL's server programs off the PATH. */
const DEBIAN_POSTGRESQL = '/usr/lib/postgresql';

/**
 * @param {string} name
 * @returns {string | undefined}
 */
export function findProgram(name) {
  const versions = existsSync(DEBIAN_POSTGRESQL) ? readdirSync(DEBIAN_POSTGRESQL) : [];
  const folders = [
    ...(process.env.PATH ?? '').split(delimiter),
    ...versions.map((each) => join(DEBIAN_POSTGRESQL, each, 'bin')),
  ];
  return folders.map((folder) => join(folder, name)).find((file) => existsSync(file));
}

const findBrowser = () => process.env.CHROMIUM_PATH || BROWSERS.map(findProgram).find(Boolean);

/** @returns {Promise<void>} */
export function installAgents() {
  const root = join(ROOT, '.cache/agents');
  const manifest = JSON.stringify({ dependencies: AGENT_CLIS });
  return refresh({ root, name: 'install', stamp: 'node_modules/.version', digest: manifest }, async () => {
    writeFileSync(join(root, 'package.json'), manifest);
    await step('Installing Claude Code, Codex and ccusage', ['npm', 'install', '--ignore-scripts'], { cwd: root });
    // Its own install script, which npm may be set not to run, puts the program for this platform in place.
    await step('Linking Claude Code', [process.execPath, 'install.cjs'], {
      cwd: join(root, 'node_modules', CLAUDE_CODE),
    });
  });
}

/** @returns {Promise<void>} */
export function installPnpm() {
  const root = join(ROOT, '.cache/pnpm');
  // Later majors need Node 22.
  const manifest = JSON.stringify({ dependencies: { pnpm: '10.34.9' } });
  return refresh({ root, name: 'install', stamp: 'node_modules/.version', digest: manifest }, async () => {
    writeFileSync(join(root, 'package.json'), manifest);
    await step('Installing pnpm', ['npm', 'install', '--ignore-scripts'], { cwd: root });
  });
}

/** @returns {Promise<void>} */
export async function installSystemPrograms() {
  const found = {
    tmux: findProgram('tmux'),
    git: findProgram('git'),
    procps: findProgram('ps'),
    chromium: findBrowser(),
    postgresql: findProgram('initdb'),
    'redis-server': findProgram('redis-server'),
  };
  const missing = Object.entries(found).flatMap(([name, path]) => (path ? [] : [name]));
  if (missing.length > 0 && process.getuid?.() === 0 && findProgram('apt-get')) {
    const options = { cwd: ROOT, env: { DEBIAN_FRONTEND: 'noninteractive' } };
    await step('Updating the package lists', ['apt-get', 'update'], options);
    return step(
      `Installing ${missing.join(', ')}`,
      ['apt-get', 'install', '-y', '--no-install-recommends', ...missing],
      options,
    );
  }
  const vital = missing.filter((name) => name !== 'chromium');
  if (vital.length > 0)
    throw new Error(`The tests need ${vital.join(', ')}. Install what is missing with apt or brew.`);
}

/** @returns {Promise<string>} the path of a Chromium */
export async function installBrowser() {
  const found = findBrowser();
  if (found && !existsSync(found))
    throw new Error(`CHROMIUM_PATH names ${found}, which does not exist. Correct or unset it.`);
  if (found) return found;
  const { chromium } = await import('@playwright/test');
  if (!existsSync(chromium.executablePath())) {
    await step('Downloading Chromium', ['npx', 'playwright', 'install', '--no-shell', 'chromium'], { cwd: ROOT }).catch(
      () => {
        throw new Error('The tests need Chromium. Install it, or set CHROMIUM_PATH to a Chrome or Chromium.');
      },
    );
  }
  return chromium.executablePath();
}
