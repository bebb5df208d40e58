import { createReadStream, existsSync, statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { openFile, readText } from './opening.ts';

const NEWLINE = 10;
/** A longer line is skipped. Only a pasted image or the like makes one. */
export const MAX_LINE_BYTES = 16 * 1024 * 1024;

/** Undefined for what is not JSON. Another program writes these files, and may be in the middle of it. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Null if it cannot be read. For a small file, four trips through the thread pool cost many times the read itself. */
export function readSmallFile(file: string): string | null {
  try {
    return readText(file);
  } catch {
    return null;
  }
}

export const readJson = async (file: string): Promise<unknown> => parseJson(readSmallFile(file) ?? '');

/** The names in a folder, or none while it does not exist. */
export const namesIn = async (folder: string, { recursive = false } = {}): Promise<string[]> =>
  existsSync(folder) ? readdir(folder, { recursive }).catch(() => []) : [];

/** Follows a JSON Lines file: each call passes on the lines completed since the last. A replaced file is read anew. */
export function followJsonLines(
  file: string,
  onValue: (value: unknown) => void,
  findStart: () => Promise<number> = async () => 0,
): () => Promise<void> {
  let inode = 0;
  let offset = 0;
  let pieces: Buffer[] = [];
  let lineBytes = 0;

  function add(piece: Buffer): void {
    lineBytes += piece.length;
    if (lineBytes <= MAX_LINE_BYTES) pieces.push(piece);
    else pieces = [];
  }

  function take(chunk: Buffer): void {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      add(chunk.subarray(start, end));
      const value = parseJson(Buffer.concat(pieces).toString());
      [pieces, lineBytes, start] = [[], 0, end + 1];
      if (value !== undefined) onValue(value);
    }
    if (start < chunk.length) add(chunk.subarray(start));
    offset += chunk.length;
  }

  return async function catchUp(): Promise<void> {
    try {
      const { ino, size } = statSync(file);
      if (ino !== inode || size < offset) [inode, offset, pieces, lineBytes] = [ino, await findStart(), [], 0];
      if (size <= offset) return;
      for await (const chunk of createReadStream(file, { fd: openFile(file), start: offset, end: size - 1 }))
        take(chunk);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    }
  };
}
