/** Finds where to start reading a JSON Lines file whose records carry a `timestamp`, at a cost that ignores its past. */
import { type FileHandle, open } from 'node:fs/promises';
import { type Instant, minutes } from '@steward/core';
import { MAX_LINE_BYTES } from './json-files.ts';

const PROBE_BYTES = 32 * 1024;
/** Records are written only roughly in order of time, and the first record of a reply dates it. */
const DISORDER_MS = minutes(5);
const TIMESTAMP = /"timestamp": ?"([^"]{10,40})"/g;

async function probe(handle: FileHandle, offset: number, length: number): Promise<string> {
  const { buffer, bytesRead } = await handle.read(Buffer.allocUnsafe(length), 0, length, offset);
  return buffer.toString('latin1', 0, bytesRead);
}

async function isBefore(handle: FileHandle, offset: number, time: Instant): Promise<boolean> {
  const stamps = [...(await probe(handle, offset, PROBE_BYTES)).matchAll(TIMESTAMP)];
  return stamps.length > 0 && stamps.every(([, stamp = '']) => Date.parse(stamp) < time);
}

async function startOfLine(handle: FileHandle, offset: number): Promise<number> {
  for (let end = offset; end > 0 && offset - end < MAX_LINE_BYTES; end -= PROBE_BYTES) {
    const start = Math.max(0, end - PROBE_BYTES);
    const newline = (await probe(handle, start, end - start)).lastIndexOf('\n');
    if (newline >= 0 || start === 0) return start + newline + 1;
  }
  return offset;
}

/** The start of a line before both the last `tailBytes` and every record from `since` on. It steps back from the end. */
export async function offsetSince(file: string, since: Instant, tailBytes: number): Promise<number> {
  const handle = await open(file);
  try {
    const { size, mtimeMs } = await handle.stat();
    const time = since - DISORDER_MS;
    let back = tailBytes;
    while (mtimeMs >= time && back < size && !(await isBefore(handle, size - back, time))) {
      back = Math.max(PROBE_BYTES, back * 2);
    }
    return await startOfLine(handle, Math.max(0, size - back));
  } finally {
    await handle.close();
  }
}
