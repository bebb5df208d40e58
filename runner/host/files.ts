import {
  closeSync,
  constants,
  cpSync,
  fstatSync,
  fsyncSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { asOwnerOf, userOf } from './agent-user.ts';
import { hasCode, RunnerProblem } from './problem.ts';

const { O_APPEND, O_CREAT, O_DIRECTORY, O_NOCTTY, O_NOFOLLOW, O_NONBLOCK, O_RDWR, O_TRUNC, O_WRONLY } = constants;
/** Opening a named pipe would otherwise stop the whole runner until somebody opened its other end. */
const WARILY = O_NOFOLLOW | O_NONBLOCK | O_NOCTTY;
const WRITING = { w: O_WRONLY | O_TRUNC, 'w+': O_RDWR | O_TRUNC, a: O_WRONLY | O_APPEND };

function plainFile(path: string | Buffer, descriptor: number): number {
  if (fstatSync(descriptor).isFile()) return descriptor;
  closeSync(descriptor);
  throw new RunnerProblem(`${path} is not a plain file. Remove it.`);
}

/** In the agents' folders, only a plain file that they own or could open themselves. Their own needs no switch of user. */
export function openToRead(path: string | Buffer): number {
  const user = userOf(`${path}`);
  if (!user) return openSync(path, 'r');
  try {
    const descriptor = openSync(path, WARILY);
    if (fstatSync(descriptor).uid === user.uid) return plainFile(path, descriptor);
    closeSync(descriptor);
  } catch (error) {
    if (!hasCode(error, 'ELOOP')) throw error;
  }
  // By its real path, since /proc/self leads past closed folders to whatever the runner has open.
  return plainFile(
    path,
    asOwnerOf(`${path}`, () => openSync(realpathSync(path), WARILY)),
  );
}

export function openToWrite(path: string, how: keyof typeof WRITING, mode = 0o600): number {
  if (!userOf(path)) return openSync(path, how, mode);
  return plainFile(
    path,
    asOwnerOf(path, () => openSync(path, WRITING[how] | O_CREAT | WARILY, mode)),
  );
}

/** A link of the agents' to a folder that is not theirs is followed as their user. */
export function listFolder(path: string): string[] {
  const user = userOf(path);
  return !user || statSync(path).uid === user.uid ? readdirSync(path) : asOwnerOf(path, () => readdirSync(path));
}

/** For a path that git printed. An index can be made to list `../..`, which would lead to where the runner acts as itself. */
export function pathIn(folder: string, path: string): string {
  if (path.split('/').includes('..')) throw new RunnerProblem(`Git lists a path outside ${folder}. Remove its index.`);
  return join(folder, path);
}

function using<T>(descriptor: number, use: (descriptor: number) => T): T {
  try {
    return use(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

export const syncFile = (path: string): void => using(openSync(path, 'r'), fsyncSync);

/** Makes a rename in the folder last. */
export const syncFolder = (folder: string): void => syncFile(folder);

export const readBytes = (path: string): Buffer => using(openToRead(path), (descriptor) => readFileSync(descriptor));

/** After a crash at any moment, the file is whole: as it was, or as it is now. */
export function replaceFile(path: string, content: string, mode = 0o600): void {
  makeFolder(dirname(path));
  const draft = `${path}.new`;
  using(openToWrite(draft, 'w', mode), (descriptor) => {
    writeFileSync(descriptor, content);
    fsyncSync(descriptor);
  });
  asOwnerOf(path, () => renameSync(draft, path));
  using(openSync(dirname(path), O_DIRECTORY), fsyncSync);
}

export const makeFolder = (path: string): void =>
  void asOwnerOf(path, () => mkdirSync(path, { recursive: true, mode: 0o700 }));

export const makeTemporary = (parent: string, prefix: string): string =>
  asOwnerOf(parent, () => mkdtempSync(join(parent, prefix)));

export const removePath = (path: string): void => asOwnerOf(path, () => rmSync(path, { recursive: true, force: true }));

/** Agents can land a link, and a pull would put it in the checkout. So for them it leads only where they could go themselves. */
function readingFor<T>(to: string, checkout: string, path: string, read: (from: string) => T): T {
  const from = realpathSync(join(checkout, path));
  if (from === join(realpathSync(checkout), path).replace(/\/$/, '')) return read(from);
  try {
    return asOwnerOf(to, () => read(from));
  } catch (error) {
    if (!hasCode(error, 'EACCES')) throw error;
    throw new RunnerProblem(
      `${join(checkout, path)} leads to ${from}, which agents cannot read. To hand it to them, put a copy in its place.`,
    );
  }
}

/** Copies a file or a folder of a checkout, following its links. Only the reading has the runner's authority. */
export function copyPath(checkout: string, path: string, to: string): void {
  const stats = statSync(join(checkout, path));
  if (!userOf(to)) cpSync(join(checkout, path), to, { recursive: true, dereference: true });
  else if (stats.isDirectory()) {
    for (const name of readingFor(to, checkout, path, (from) => readdirSync(from)))
      copyPath(checkout, join(path, name), join(to, name));
  } else {
    const content = readingFor(to, checkout, path, (from) =>
      using(plainFile(from, openSync(from, WARILY)), (file) => readFileSync(file)),
    );
    makeFolder(dirname(to));
    using(openToWrite(to, 'w', stats.mode), (file) => writeFileSync(file, content));
  }
}

export function readIfPresent(path: string): Buffer | null {
  try {
    return readBytes(path);
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return null;
    throw error;
  }
}
