/** Finds where to start reading a JSON Lines file whose records carry a `timestamp`, at a cost that ignores its past. */
import { fstatSync, readSync } from 'node:fs';
import { type Instant, minutes } from '@steward/core';
import { MAX_LINE_BYTES } from './json-files.ts';
import { withFile } from './opening.ts';

const PROBE_BYTES = 32 * 1024;
/** Records are written only roughly in order of time, and the first record of a reply dates it. */
const DISORDER_MS = minutes(5);
const TIMESTAMP = /"timestamp": ?"([^"]{10,40})"/g;

function probe(descriptor: number, offset: number, length: number): string {
  const buffer = Buffer.allocUnsafe(length);
  return buffer.toString('latin1', 0, readSync(descriptor, buffer, 0, length, offset));
}

function isBefore(descriptor: number, offset: number, time: Instant): boolean {
  const stamps = [...probe(descriptor, offset, PROBE_BYTES).matchAll(TIMESTAMP)];
  return stamps.length > 0 && stamps.every(([, stamp = '']) => Date.parse(stamp) < time);
}

function startOfLine(descriptor: number, offset: number): number {
  for (let end = offset; end > 0 && offset - end < MAX_LINE_BYTES; end -= PROBE_BYTES) {
    const start = Math.max(0, end - PROBE_BYTES);
    const newline = probe(descriptor, start, end - start).lastIndexOf('\n');
    if (newline >= 0 || start === 0) return start + newline + 1;
  }
  return offset;
}

/** The start of a line before both the last `tailBytes` and every record from `since` on. It steps back from the end. */
export async function offsetSince(file: string, since: Instant, tailBytes: number): Promise<number> {
  return withFile(file, (descriptor) => {
    const { size, mtimeMs } = fstatSync(descriptor);
    const time = since - DISORDER_MS;
    let back = tailBytes;
    while (mtimeMs >= time && back < size && !isBefore(descriptor, size - back, time)) {
      back = Math.max(PROBE_BYTES, back * 2);
    }
    return startOfLine(descriptor, Math.max(0, size - back));
  });
}
