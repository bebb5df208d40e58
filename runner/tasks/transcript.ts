/** Commits a round's transcript to its task's ref, in a project that has asked for that. */
import { closeSync, fstatSync, readSync } from 'node:fs';
import { AGENTS } from '@steward/agents';
import { changeTask, type Instant, type Round, redact, type Task } from '@steward/core';
import { openToRead } from '../host/files.ts';
import { messageOf } from '../host/problem.ts';
import type { Parts } from '../parts.ts';

const KEPT_BYTES = 1024 * 1024;
const READ_BYTES = 8 * KEPT_BYTES;
/** Longer ones are mostly pictures, and would crowd out the conversation. */
const TEXT_CHARS = 20_000;

/** A field's name can be all that gives its value away, as in `"password": "hunter2"`. */
function redactField(name: string, value: unknown): unknown {
  if (typeof value !== 'string') return value;
  const probe = `${name}=x`;
  if (redact(probe) !== probe) return '[redacted]';
  const text = redact(value);
  return text.length > TEXT_CHARS ? `${text.slice(0, TEXT_CHARS)}[cut]` : text;
}

/** Each record is decoded first, since JSON's escapes would hide a secret's shape. A line that is cut or broken is dropped. */
function redactRecord(line: string, since: Instant): string | null {
  try {
    const record: { timestamp?: string } = JSON.parse(line, redactField);
    return Date.parse(record.timestamp ?? '') >= since ? `${JSON.stringify(record)}\n` : null;
  } catch {
    return null;
  }
}

/** The newest records from `since` on that fit. A resumed conversation's file holds its earlier rounds too. */
export function transcriptFrom(records: string, since: Instant): string {
  const kept: string[] = [];
  let room = KEPT_BYTES;
  for (const line of records.split('\n').reverse()) {
    const record = redactRecord(line, since);
    if (!record) continue;
    room -= Buffer.byteLength(record);
    if (room < 0) break;
    kept.push(record);
  }
  return kept.reverse().join('');
}

function readEnd(path: string): string {
  const file = openToRead(path);
  try {
    const { size } = fstatSync(file);
    const end = Buffer.alloc(Math.min(size, READ_BYTES));
    return end.toString('utf8', 0, readSync(file, end, 0, end.length, size - end.length));
  } finally {
    closeSync(file);
  }
}

/** It never fails, because a session that has ended must be closed whatever becomes of this. */
export async function keepTranscript(parts: Parts, task: Task, round: Round): Promise<void> {
  if (!round.sessionId || !parts.settings.of(task.projectId).keepTranscripts) return;
  try {
    const path = await AGENTS[round.agent].transcriptOf(round.sessionId, parts.checkouts.environmentOf(round.agent));
    const transcript = path && transcriptFrom(readEnd(path), round.startedAt);
    if (!transcript) return;
    await parts.tasks.update(task.id, (latest) => changeTask(latest, 'noted', { at: Date.now(), by: null }, {}), {
      message: `Transcript of round ${round.number} kept\n\nChange: noted\n`,
      files: { [`transcript-${round.number}.jsonl`]: transcript },
    });
  } catch (error) {
    parts.log.warn({ taskId: task.id, cause: messageOf(error) }, 'a transcript could not be kept');
  }
}
