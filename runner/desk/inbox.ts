/**
 * The desk's inbox. A message is claimed by renaming it, and deleted only once its conversation has it on disk. Its id comes from
 * the file itself, so one that is still in `claimed` after a crash is heard once.
 */
import { lstatSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { LIMITS, seconds } from '@steward/core';
import { filledText, line } from '@steward/protocol';
import { z } from 'zod';
import type { Parts } from '../parts.ts';
import { textOf } from '../yaml/read.ts';
import { atDesk, writeReply } from './replies.ts';

const MESSAGE_BYTES = 256 * 1024;
const TAKEN_AT_ONCE = 50;
/** A file that cannot be read yet may be half written. */
const SETTLE_MS = seconds(2);

const schema = z.strictObject(
  {
    version: z.literal(1, 'must be 1').optional(),
    text: z.string('must be the message, as text').pipe(filledText(LIMITS.messageChars)),
    conversation: z
      .string('must be text')
      // It names a file, and some file systems ignore case.
      .regex(/^[a-z\d_-]{1,50}$/, 'must be up to 50 small letters, digits, - and _')
      .default('main'),
    by: z.string('must be text').pipe(line(LIMITS.nameChars)).default('Desk'),
  },
  {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? `has ${issue.keys[0]?.slice(0, 40)}, and its fields are text, conversation and by`
        : 'must be an object with a text',
  },
);

function read(path: string, stats: Stats): z.output<typeof schema> | string {
  if (!stats.isFile()) return 'It is not a plain file.';
  if (stats.size > MESSAGE_BYTES) return 'It is larger than 256 KB.';
  try {
    const { data, error } = schema.safeParse(JSON.parse(textOf(path, readFileSync(path))));
    const [issue] = error?.issues ?? [];
    return data ?? `${issue?.path.join('.') || 'It'} ${issue?.message}.`;
  } catch {
    return 'It is not valid JSON.';
  }
}

/** Oldest first. */
function messagesIn(folder: string): { name: string; stats: Stats }[] {
  mkdirSync(folder, { recursive: true, mode: 0o770 });
  const found = readdirSync(folder).flatMap((name) => {
    const stats = /^[^.].*\.json$/i.test(name) && lstatSync(join(folder, name), { throwIfNoEntry: false });
    return stats ? { name, stats } : [];
  });
  return found
    .sort((a, b) => a.stats.mtimeMs - b.stats.mtimeMs || a.name.localeCompare(b.name))
    .slice(0, TAKEN_AT_ONCE);
}

function handOver({ duties, conversations, config }: Parts, projectId: string, desk: string): void {
  for (const { name, stats } of messagesIn(join(desk, 'claimed'))) {
    const path = join(desk, 'claimed', name);
    const [id, ref, message] = [
      duties.idFor('desk', name, stats.ino, stats.mtimeMs),
      name.slice(0, -'.json'.length),
      read(path, stats),
    ];
    if (typeof message === 'string') {
      writeReply(desk, {
        id,
        at: Date.now(),
        answers: [ref],
        error: `${name} is refused, and has moved to refused. ${message}`,
      });
      mkdirSync(join(desk, 'refused'), { recursive: true, mode: 0o770 });
      renameSync(path, join(desk, 'refused', `${ref.slice(0, 100)}.${id}.json`));
      continue;
    }
    const operates = config.checkouts.map(({ project }) => project);
    conversations.hear({ ...message, id, projectId, operates, conversationId: atDesk(message.conversation) }, ref);
    rmSync(path);
  }
}

export function takeMessages(parts: Parts, projectId: string, desk: string): void {
  handOver(parts, projectId, desk);
  for (const { name, stats } of messagesIn(join(desk, 'inbox'))) {
    const path = join(desk, 'inbox', name);
    if (Math.abs(Date.now() - stats.mtimeMs) < SETTLE_MS && typeof read(path, stats) === 'string') continue;
    renameSync(path, join(desk, 'claimed', name));
    handOver(parts, projectId, desk);
  }
}
