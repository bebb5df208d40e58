/** The runner's disk, as `node:fs`. It can be full, a kill can tear a write, and a power cut takes what was not synced. */
import { randomInt } from './dice.ts';
import { runnerLife } from './life.ts';
import { trace } from './trace.ts';

/** A file's descriptor is its path. */
type File = { content: Buffer; syncedBytes: number };

const files = new Map<string, File>();

/** `fillOdds` are those that it fills between a task's commit and its journal entry, which luck alone would seldom do. */
export const disk = { isFull: false, writesLeft: Number.POSITIVE_INFINITY, fillOdds: 0 };

export function freeDisk(): void {
  Object.assign(disk, { isFull: false, writesLeft: Number.POSITIVE_INFINITY });
}

export function resetDisk(): void {
  files.clear();
  disk.fillOdds = 0;
  freeDisk();
}

const failure = (code: string): Error => Object.assign(new Error(code), { code });

function fileAt(path: string): File {
  const file = files.get(path);
  if (!file) throw failure('ENOENT');
  return file;
}

export const syncedText = (path: string): string => fileAt(path).content.toString('utf8', 0, fileAt(path).syncedBytes);

export function cutPower(): void {
  for (const file of files.values()) {
    file.syncedBytes += randomInt(2) * randomInt(file.content.length - file.syncedBytes + 1);
    file.content = file.content.subarray(0, file.syncedBytes);
  }
}

export function requireRoom(): void {
  runnerLife.spend();
  if (disk.writesLeft-- > 0) return;
  if (!disk.isFull) trace('disk full');
  disk.isFull = true;
  throw failure('ENOSPC');
}

export function openSync(path: string, flags: string): string {
  runnerLife.spend();
  if (flags === 'w' || (flags === 'a' && !files.has(path))) files.set(path, { content: Buffer.of(), syncedBytes: 0 });
  return path;
}

export function writeFileSync(path: string, text: string): void {
  if (runnerLife.isOver) runnerLife.spend();
  const [file, bytes] = [fileAt(path), Buffer.from(text)];
  let written = randomInt(bytes.length);
  try {
    requireRoom();
    written = bytes.length;
  } finally {
    file.content = Buffer.concat([file.content, bytes.subarray(0, written)]);
  }
}

export function fsyncSync(path: string): void {
  runnerLife.spend();
  const file = files.get(path);
  if (file) file.syncedBytes = file.content.length;
}

export function truncateSync(path: string, bytes: number): void {
  runnerLife.spend();
  const { content, syncedBytes } = fileAt(path);
  files.set(path, { content: content.subarray(0, bytes), syncedBytes: Math.min(syncedBytes, bytes) });
}

export function renameSync(from: string, to: string): void {
  runnerLife.spend();
  if (to.endsWith('.jsonl') && files.has(to)) trace('journal compacted');
  files.set(to, fileAt(from));
  files.delete(from);
}

export function rmSync(path: string): void {
  runnerLife.spend();
  files.delete(path);
}

export const readFileSync = (path: string): Buffer => fileAt(path).content;
export const fstatSync = (path: string): { size: number } => ({ size: fileAt(path).content.length });
export const closeSync = (): void => {};

/** The only folder that is looked into holds the one project's bare repository. */
export const readdirSync = (): string[] => ['shop.git'];
export const existsSync = (): boolean => true;

export { closeSync as mkdirSync, fsyncSync as fdatasyncSync, truncateSync as ftruncateSync };

function unsimulated(): never {
  throw new Error('The simulated runner has no worktree or temporary folder.');
}

export { unsimulated as cpSync, unsimulated as mkdtempSync, unsimulated as realpathSync, unsimulated as statSync };
export const constants = {};
