/** The one door to a file that an agent wrote. Where agents are another user, the runner says how it is opened. */
import { closeSync, openSync, readFileSync } from 'node:fs';

type Guard = {
  open(file: string): number;
  /** Whose folders a path is in, if not the reader's own. */
  ownerOf(path: string): number | undefined;
};

let guard: Guard = { open: (file) => openSync(file, 'r'), ownerOf: () => undefined };

export function guardFiles(chosen: Guard): void {
  guard = chosen;
}

export const openFile = (file: string): number => guard.open(file);

export const haveOneOwner = (one: string, other: string): boolean => guard.ownerOf(one) === guard.ownerOf(other);

export function withFile<Result>(file: string, read: (descriptor: number) => Result): Result {
  const descriptor = openFile(file);
  try {
    return read(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

export const readText = (file: string): string => withFile(file, (descriptor) => readFileSync(descriptor, 'utf8'));
