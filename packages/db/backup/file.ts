/**
 * A backup is gzipped JSON lines: a header; each table's name and columns, followed by its rows, each an array of text
 * and nulls; the sequences; and last the SHA-256 of all the lines before. Text is what any two PostgreSQLs agree on.
 */
import { createHash, randomBytes } from 'node:crypto';
import { createReadStream, createWriteStream, rmSync } from 'node:fs';
import { open, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { z } from 'zod';
import { causeOf, DatabaseProblem } from '../problem.ts';

const FORMAT = 'steward-backup';
const VERSION = 1;
/** Rows are handed on in runs of about this many characters. */
export const RUN_CHARS = 1024 * 1024;
/** Several times the largest message that a runner may send, and so the largest row. */
const LINE_CHARS = 256 * 1024 * 1024;

const label = z.object({ format: z.literal(FORMAT), version: z.int() });
const header = z.object({
  madeAt: z.iso.datetime(),
  migrations: z.array(z.object({ name: z.string(), checksum: z.string() })),
  secret: z.string().nullable(),
  /** Tells which secret the data was kept under: the hash of the host's token, which follows from it. */
  fingerprint: z.string().nullable(),
});
const marker = z.union([
  z.object({ table: z.string(), columns: z.array(z.string()) }),
  z.object({ sequences: z.record(z.string(), z.string()) }),
  z.object({ sha256: z.string() }),
]);

export type Header = z.output<typeof header>;
/** `rows` are lines of JSON, and belong to the table before them. */
export type Part = Exclude<z.output<typeof marker>, { sha256: string }> | { rows: string[] };

const diskCodeOf = (error: unknown): string | null =>
  error instanceof Error && 'syscall' in error && 'code' in error && !/^E(CONN|PIPE|TIMEDOUT)/.test(String(error.code))
    ? String(error.code)
    : null;

async function* toText(first: Header, parts: AsyncIterable<Part>): AsyncGenerator<string> {
  const hash = createHash('sha256');
  const counted = (lines: string): string => {
    hash.update(`${lines}\n`);
    return `${lines}\n`;
  };
  yield counted(JSON.stringify({ format: FORMAT, version: VERSION, ...first }));
  for await (const part of parts) yield counted('rows' in part ? part.rows.join('\n') : JSON.stringify(part));
  yield `${JSON.stringify({ sha256: hash.digest('hex') })}\n`;
}

async function sync(path: string): Promise<void> {
  const handle = await open(path, 'r');
  await handle.sync().finally(() => handle.close());
}

/** The file gets its name only once it is whole and on the disk, so a failure never costs an earlier backup. */
export async function writeBackupFile(path: string, first: Header, parts: AsyncIterable<Part>): Promise<void> {
  const draft = `${path}.${randomBytes(4).toString('hex')}.partial`;
  const discard = (): void => rmSync(draft, { force: true });
  process.once('exit', discard);
  try {
    // The fastest level, since the embedded database serves nobody else meanwhile.
    await pipeline(
      toText(first, parts),
      createGzip({ level: 1 }),
      createWriteStream(draft, { flags: 'wx', mode: 0o600 }),
    );
    await sync(draft);
    await rename(draft, path);
    await sync(dirname(path));
  } catch (error) {
    await rm(draft, { force: true }).catch(() => {});
    const code = diskCodeOf(error);
    throw code
      ? new DatabaseProblem(`Cannot write ${path} (${code}). Check its folder and the free space there.`)
      : error;
  } finally {
    process.off('exit', discard);
  }
}

/** Whole lines, several at a time. What follows the last newline is not one. */
async function* readLines(path: string): AsyncGenerator<string[]> {
  const text = createGunzip({ chunkSize: 256 * 1024 }).setEncoding('utf8');
  // A failure of the file ends `text` with that error.
  pipeline(createReadStream(path), text).catch(() => {});
  let begun = '';
  for await (const chunk of text) {
    const lines: string[] = chunk.split('\n');
    lines[0] = begun + lines[0];
    begun = lines.pop() ?? '';
    if (begun.length > LINE_CHARS) throw new Error('a line is too long');
    if (lines.length > 0) yield lines;
  }
  if (begun) throw new Error('its last line is cut short');
}

function unreadable(path: string, error: unknown, otherwise: string): Error {
  if (error instanceof DatabaseProblem) return error;
  const code = diskCodeOf(error);
  return new DatabaseProblem(code ? `Cannot read ${path} (${code}). Check its path and who may read it.` : otherwise);
}

export async function readHeader(path: string): Promise<Header> {
  try {
    for await (const [line = ''] of readLines(path)) {
      const first: unknown = JSON.parse(line);
      if (label.parse(first).version === VERSION) return header.parse(first);
      throw new DatabaseProblem(`${path} was written by a newer Steward. Upgrade Steward.`);
    }
    throw new Error('It is empty');
  } catch (error) {
    throw unreadable(path, error, `${path} is not a Steward backup, or its start is damaged. Choose another file.`);
  }
}

/** The parts after the header. Only when this has ended without an error are they known to be whole. */
export async function* readParts(path: string): AsyncGenerator<Part> {
  const hash = createHash('sha256');
  let [rows, chars]: [string[], number] = [[], 0];
  let [seen, isWhole] = [0, false];
  try {
    for await (const lines of readLines(path)) {
      for (const line of lines) {
        if (isWhole) throw new Error('it goes on after its checksum');
        const part = seen++ === 0 || line.startsWith('[') ? null : marker.parse(JSON.parse(line));
        if (rows.length > 0 && (part || chars >= RUN_CHARS)) {
          yield { rows };
          [rows, chars] = [[], 0];
        }
        if (part && 'sha256' in part) {
          isWhole = part.sha256 === hash.digest('hex');
          if (!isWhole) throw new Error('its checksum is wrong');
          continue;
        }
        hash.update(`${line}\n`);
        if (part) yield part;
        else if (seen > 1) {
          rows.push(line);
          chars += line.length;
        }
      }
    }
    if (!isWhole) throw new Error('it ends before its checksum');
  } catch (error) {
    const cause = error instanceof SyntaxError || error instanceof z.ZodError ? 'a line is garbled' : causeOf(error);
    throw unreadable(path, error, `${path} is damaged or cut short (${cause}). Nothing was changed. Use another copy.`);
  }
}
