/** Tells whether something made from source is out of date, and lets one process at a time make it again. */
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

/**
 * The stamp is a file that holds the digest of the source from which the job last succeeded.
 * @typedef {{ root: string, name: string, stamp: string, digest: string }} Job
 */

const NOT_SOURCE = /^(\..*|node_modules|generated|testkit|next-env\.d\.ts|.*\.(test|fixture)\.\w+)$/;
const HEARTBEAT_MS = 5000;
const ABANDONED_MS = 60_000;

/**
 * @param {string} root
 * @param {string[]} paths files and folders
 * @returns {string}
 */
export function sourceDigest(root, paths) {
  const hash = createHash('sha256');
  /** @param {string} path */
  function add(path) {
    // Every command waits for this, and `join` would be a quarter of it.
    const file = `${root}/${path}`;
    const stats = statSync(file, { throwIfNoEntry: false });
    if (stats?.isFile()) hash.update(`${path}\0${stats.size}\0`).update(readFileSync(file));
    if (!stats?.isDirectory()) return;
    for (const name of readdirSync(file).sort()) if (!NOT_SOURCE.test(name)) add(`${path}/${name}`);
  }
  paths.forEach(add);
  return hash.digest('hex');
}

/**
 * A claim is a file named after its process. The heartbeat covers an id that has since gone to another process.
 * @param {string} folder
 * @param {string} pid
 * @returns {boolean}
 */
function isLiveClaim(folder, pid) {
  try {
    process.kill(Number(pid), 0);
    return Date.now() - statSync(join(folder, pid)).mtimeMs < ABANDONED_MS;
  } catch {
    return false;
  }
}

/**
 * Each process claims first and looks second, so of any two at least one sees the other and steps back.
 * @param {{ root: string, name: string }} job
 * @param {() => Promise<void>} work
 * @returns {Promise<void>}
 */
export async function alone({ root, name }, work) {
  const folder = join(root, '.cache/claims', name);
  const own = String(process.pid);
  const claim = () => writeFileSync(join(folder, own), '');
  const withdraw = () => rmSync(join(folder, own), { force: true });
  mkdirSync(folder, { recursive: true });
  for (let attempt = 0; ; attempt++) {
    claim();
    if (!readdirSync(folder).some((pid) => pid !== own && isLiveClaim(folder, pid))) break;
    withdraw();
    if (attempt === 3) console.error('Waiting for another process that is preparing Steward…');
    await sleep(100 + Math.random() * 200);
  }
  const heartbeat = setInterval(claim, HEARTBEAT_MS);
  try {
    await work();
  } finally {
    clearInterval(heartbeat);
    withdraw();
  }
}

/**
 * @param {Job} job
 * @returns {boolean}
 */
export const isFresh = ({ root, stamp, digest }) =>
  existsSync(join(root, stamp)) && readFileSync(join(root, stamp), 'utf8') === digest;

/**
 * @param {Job} job
 * @param {() => Promise<void>} make
 * @returns {Promise<void>}
 */
export async function refresh(job, make) {
  const stamp = join(job.root, job.stamp);
  if (isFresh(job)) return;
  await alone(job, async () => {
    if (isFresh(job)) return;
    rmSync(stamp, { force: true });
    await make();
    writeFileSync(stamp, job.digest);
  });
}
