/** The desk's answers: one JSON object a line, each written once. */
import { closeSync, fdatasyncSync, fstatSync, openSync, readSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import type { Instant } from '@steward/core';

const PREFIX = 'desk-';
/** A reply is repeated only just after a crash, so it is among the last. */
const SEARCHED_BYTES = 1024 * 1024;

export const isAtDesk = (conversationId: string): boolean => conversationId.startsWith(PREFIX);
export const atDesk = (name: string): string => `${PREFIX}${name}`;

/** A refusal has no conversation. */
type Line = { id: string; at: Instant; answers: string[] } & (
  | { conversationId: string; text: string }
  | { error: string }
);

export function writeReply(desk: string, { id, at, answers, ...said }: Line): void {
  const rest = 'error' in said ? said : { conversation: said.conversationId.slice(PREFIX.length), text: said.text };
  const line = JSON.stringify({ version: 1, id, at: new Date(at).toISOString(), answers, ...rest });
  const file = openSync(join(desk, 'replies.jsonl'), 'a+', 0o660);
  try {
    const { size } = fstatSync(file);
    const end = Buffer.alloc(Math.min(size, SEARCHED_BYTES));
    const written = end.toString('utf8', 0, readSync(file, end, 0, end.length, size - end.length));
    if (written.split('\n').some((each) => each.startsWith(`{"version":1,"id":"${id}"`) && each.endsWith('"}'))) return;
    writeSync(file, `${written && !written.endsWith('\n') ? '\n' : ''}${line}\n`);
    fdatasyncSync(file);
  } finally {
    closeSync(file);
  }
}
