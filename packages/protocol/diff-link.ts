/** A diff crosses the link when someone asks for it, and is kept nowhere. */
import { DIFF_LIMITS, DIFF_SOURCES, type Diff, FILE_CHANGES, FILE_FLAGS, OMISSIONS } from '@steward/core';
import { z } from 'zod';
import { commit, id, text } from './fields.ts';

const count = z.int().min(0);

const line = z.object({
  sign: z.enum(['+', '-', ' ']),
  text: z.string(),
  cut: count.optional(),
  unended: z.boolean().optional(),
});

const file = z.object({
  path: z.string(),
  oldPath: z.string().nullable(),
  change: z.enum(FILE_CHANGES),
  oldMode: z.string().nullable(),
  newMode: z.string().nullable(),
  added: count,
  removed: count,
  flag: z.enum(FILE_FLAGS).nullable(),
  omitted: z.enum(OMISSIONS).nullable(),
  hunks: z.array(z.object({ oldStart: count, newStart: count, heading: z.string(), lines: z.array(line) })),
});

export const diffView = z.object({
  source: z.enum(DIFF_SOURCES),
  base: z.object({ branch: z.string(), commit }),
  commit,
  uncommitted: z.boolean(),
  tree: commit,
  files: z.array(file).max(DIFF_LIMITS.files),
  unlisted: count,
  command: z.string(),
}) satisfies z.ZodType<Diff>;

export const diffPath = text(DIFF_LIMITS.pathChars).min(1, 'is empty');

/** `file` asks for that one file of the change, with all of its unchanged lines. */
export const diffRequest = z.object({ ask: z.literal('diff'), taskId: id, file: diffPath.optional() });

/** `diff` is null where the project does not ship session content. */
export const diffReply = z.object({ ask: z.literal('diff'), projectId: id, diff: diffView.nullable() });
