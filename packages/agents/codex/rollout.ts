/** One thread's rollout: where it is, whose it is, and what has been added to it. */
import { createReadStream, readSync } from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { hours, type Instant } from '@steward/core';
import type { Environment, Reply } from '../agent.ts';
import { offsetSince } from '../file-search.ts';
import { followJsonLines, namesIn, parseJson } from '../json-files.ts';
import { openFile, withFile } from '../opening.ts';
import { homeOf } from './config.ts';
import { fastTierIn, kindOf, landmarkOf, parseRecord, type RolloutRecord, replyIn } from './records.ts';

/** How far back a first look goes to learn how the last turn stands. */
const TAIL_BYTES = 1024 * 1024;
/** The first record names its source and folder ahead of its long instructions. */
const HEAD_BYTES = 16 * 1024;

export const threadIdOf = (file: string): string => path.parse(file).name.slice(-36);

/** A thread's id is a version 7 UUID, which starts with the time of its making. */
export const madeAt = (threadId: string): Instant =>
  /^[\da-f]{8}-[\da-f]{4}-7/.test(threadId) ? Number.parseInt(threadId.slice(0, 13).replace('-', ''), 16) : Number.NaN;

/** Rollouts are filed by the day of their making, in a zone that need not be ours. */
export async function findRollout(home: string, threadId: string): Promise<string | null> {
  if (Number.isNaN(madeAt(threadId))) return null;
  for (const shift of [0, -hours(24), hours(24)]) {
    const day = new Date(madeAt(threadId) + shift).toISOString().slice(0, 10);
    const folder = path.join(home, 'sessions', ...day.split('-'));
    const name = (await namesIn(folder)).find((one) => one.endsWith(`-${threadId}.jsonl`));
    if (name) return path.join(folder, name);
  }
  return null;
}

export const transcriptOf = (sessionId: string, env: Environment): Promise<string | null> =>
  findRollout(homeOf(env), sessionId);

/** Codex writes a rollout with the first prompt, and not before. */
export const canResume = async (sessionId: string, env: Environment): Promise<boolean> =>
  (await findRollout(homeOf(env), sessionId)) !== null;

function headOf(file: string): string {
  const head = Buffer.alloc(HEAD_BYTES);
  try {
    return withFile(file, (descriptor) => head.toString('utf8', 0, readSync(descriptor, head)));
  } catch {
    return '';
  }
}

/** Null until the first record is there. A subagent's source is an object, and a person's thread's is a word. */
export async function originOf(file: string): Promise<{ isSubagent: boolean; folder: string | undefined } | null> {
  const [head = ''] = headOf(file).split('\n');
  const [, source] = /"source":(.)/.exec(head) ?? [];
  const [, folder] = /"cwd":"([^"]*)"/.exec(head) ?? [];
  return source ? { isSubagent: source === '{', folder } : null;
}

/** The tier is recorded only when it is set, which can be long before the part that is followed. */
async function wasFastAt(file: string, offset: number): Promise<boolean> {
  let isFast = false;
  if (offset === 0) return isFast;
  for await (const line of createInterface(createReadStream(file, { fd: openFile(file), end: offset - 1 }))) {
    const record = line.includes('"thread_settings"') && parseRecord(parseJson(line));
    if (record) isFast = fastTierIn(record) ?? isFast;
  }
  return isFast;
}

export class Rollout {
  readonly threadId: string;
  readonly catchUp: () => Promise<void>;
  /** When its last record was written. */
  wroteAt: Instant = 0;
  readonly #newest = new Map<string, RolloutRecord>();

  constructor(
    readonly file: string,
    readonly isSubagent: boolean,
    since: Instant,
    onReply: (reply: Reply) => void,
  ) {
    this.threadId = threadIdOf(file);
    let isFast = false;
    const take = (value: unknown): void => {
      const record = parseRecord(value);
      if (!record) return;
      this.#note(record);
      isFast = fastTierIn(record) ?? isFast;
      const reply = replyIn(record, this.threadId, isFast);
      if (reply && reply.at >= since) onReply(reply);
    };
    this.catchUp = followJsonLines(file, take, async () => {
      const offset = await offsetSince(file, since, TAIL_BYTES);
      isFast = await wasFastAt(file, offset);
      return offset;
    });
  }

  /** The newest record of each kind, in the order in which they were written. */
  get records(): RolloutRecord[] {
    return [...new Set(this.#newest.values())];
  }

  #note(record: RolloutRecord): void {
    this.wroteAt = Date.parse(record.timestamp);
    for (const kind of [kindOf(record), landmarkOf(record)]) {
      if (!kind) continue;
      this.#newest.delete(kind);
      this.#newest.set(kind, record);
    }
  }
}
