/** Installs and compiles whatever is missing or stale. */
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { alone, isFresh, refresh, sourceDigest } from './staleness.js';
import { step } from './step.js';

export const ROOT = dirname(dirname(fileURLToPath(import.meta.url)));

const LOCKED = 'npm-shrinkwrap.json';
/** npm writes this last, so an interrupted install has none. */
const INSTALLED = 'node_modules/.package-lock.json';
const SHARED_SOURCES = [LOCKED, 'package.json', 'tsconfig.json'];

/** @typedef {keyof typeof PARTS} Part */
const PARTS = {
  client: {
    title: 'Generating the database client',
    sources: ['prisma', LOCKED],
    stamp: 'packages/db/generated/source.sha256',
    args: ['node_modules/prisma/build/index.js', 'generate', '--schema', 'prisma'],
    // Generating never runs the schema engine, but would download it unless told where one is.
    env: { PRISMA_SCHEMA_ENGINE_BINARY: process.execPath, CHECKPOINT_DISABLE: '1' },
  },
  node: {
    title: 'Compiling Steward',
    sources: [...SHARED_SOURCES, 'apps/cli', 'apps/server', 'apps/worker', 'packages', 'runner', 'prisma', 'scripts'],
    stamp: 'dist/source.sha256',
    args: ['scripts/bundle.js'],
    env: {},
  },
  web: {
    title: 'Compiling the web app',
    sources: [...SHARED_SOURCES, 'packages/core', 'packages/protocol', 'apps/web'],
    stamp: 'apps/web/.next/source.sha256',
    args: ['node_modules/next/dist/bin/next', 'build', 'apps/web'],
    env: { NODE_ENV: 'production', NEXT_TELEMETRY_DISABLED: '1' },
  },
};

/**
 * @param {string} root
 * @returns {boolean}
 */
function hasDependencies(root) {
  if (!existsSync(join(root, INSTALLED))) return false;
  const [locked, installed] = [LOCKED, INSTALLED].map((file) => JSON.parse(readFileSync(join(root, file), 'utf8')));
  return Object.entries(locked.packages).every(([path, { version, optional }]) => {
    const present = installed.packages[path];
    return path === '' || (present ? present.version === version : optional);
  });
}

/**
 * @param {string} root
 * @returns {Promise<void>}
 */
async function installDependencies(root) {
  if (hasDependencies(root)) return;
  await alone({ root, name: 'install' }, async () => {
    if (hasDependencies(root)) return;
    const command = existsSync(join(root, INSTALLED)) ? ['install', '--no-save'] : ['ci'];
    const flags = ['--ignore-scripts', '--include=dev', '--include=optional', '--no-audit', '--no-fund'];
    await step('Installing dependencies', ['npm', ...command, ...flags], { cwd: root });
  });
}

/**
 * @param {Part} name
 * @param {string} root
 * @returns {import('./staleness.js').Job}
 */
const jobOf = (name, root) => ({
  root,
  name,
  stamp: PARTS[name].stamp,
  digest: sourceDigest(root, PARTS[name].sources),
});

/**
 * @param {Part} name
 * @returns {string}
 */
export const digestOf = (name) => jobOf(name, ROOT).digest;

/**
 * @param {Part[]} parts
 * @returns {boolean}
 */
export const isCompiled = (parts) => parts.every((name) => isFresh(jobOf(name, ROOT)));

/**
 * @param {Part[]} parts
 * @param {string} root
 * @returns {Promise<void>}
 */
export async function prepare(parts, root = ROOT) {
  await installDependencies(root);
  /** @type {Part[]} */
  const needed = parts.includes('node') ? ['client', ...parts] : parts;
  for (const name of needed) {
    const { title, args, env } = PARTS[name];
    await refresh(jobOf(name, root), () => step(title, [process.execPath, ...args], { cwd: root, env }));
  }
}
