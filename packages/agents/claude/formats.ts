/**
 * The parts of Claude Code's hook payloads, transcript records and status file that Steward reads. They are the CLI's
 * internals, so a field of an unexpected shape counts as missing. What is parsed is small, and parses to itself.
 */
import { z } from 'zod';
import { withoutCodeBlocks } from '../question.ts';

const TEXT_CHARS = 500;
const LIST_ITEMS = 50;

const lenient = <Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> =>
  schema.optional().catch(undefined);

// A plain slice would keep the whole of a huge string alive.
const clip = (value: string): string => (value.length > TEXT_CHARS ? [...value.slice(0, TEXT_CHARS)].join('') : value);

/** A message's start says whether it is an error, and its end whether it is a question. */
function clipMiddle(value: string): string {
  if (value.length <= 4 * TEXT_CHARS) return value;
  const prose = withoutCodeBlocks(value);
  const kept =
    prose.length <= 4 * TEXT_CHARS ? prose : `${clip(prose)}\n\n${prose.slice(-2 * TEXT_CHARS).replace(/^\S+/, '')}`;
  return [...kept].join('');
}

const text = lenient(z.string().transform(clip));
const message = lenient(z.string().transform(clipMiddle));
const number = lenient(z.number());
const flag = lenient(z.boolean());
const sessionId = lenient(z.string().regex(/^[\w-]{1,100}$/));
const listOf = <Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[] | undefined> =>
  lenient(z.array(item).transform((items) => items.slice(0, LIST_ITEMS)));

export const hookPayload = z.object({
  hook_event_name: z.string(),
  session_id: sessionId,
  agent_id: text,
  source: text,
  reason: text,
  prompt: text,
  tool_name: text,
  is_interrupt: flag,
  error: text,
  last_assistant_message: message,
  background_tasks: listOf(z.object({ status: text })),
  session_crons: listOf(z.object({ prompt: text, next_fire_at: number })),
});
export type HookPayload = z.output<typeof hookPayload>;

const usage = z.object({
  input_tokens: number,
  output_tokens: number,
  cache_read_input_tokens: number,
  cache_creation_input_tokens: number,
  speed: text,
  cache_creation: lenient(z.object({ ephemeral_1h_input_tokens: number })),
});

const content = z.preprocess(
  (value) => (typeof value === 'string' ? [{ type: 'text', text: value }] : value),
  listOf(z.object({ type: text, text: message })),
);

export const transcriptRecord = z.object({
  type: z.enum(['user', 'assistant', 'system', 'attachment']),
  timestamp: z.string().refine((value) => Number.isFinite(Date.parse(value))),
  subtype: text,
  sessionId,
  isSidechain: flag,
  isMeta: flag,
  isCompactSummary: flag,
  promptSource: text,
  origin: lenient(z.object({ kind: text })),
  message: lenient(
    z.object({ id: text, model: text, stop_reason: text, content: lenient(content), usage: lenient(usage) }),
  ),
  attachment: lenient(z.object({ type: text, commandMode: text })),
  toolDenialKind: text,
  toolUseResult: lenient(z.object({ scheduledFor: number, nextFireAt: number })),
  isApiErrorMessage: flag,
  error: text,
  apiError: text,
  quotaLimits: lenient(z.object({ resetsAt: number })),
});
export type TranscriptRecord = z.output<typeof transcriptRecord>;

export const sessionStatus = z.object({
  status: z.string(),
  waitingFor: text,
  statusUpdatedAt: number,
  pid: number,
  procStart: text,
  sessionId,
  startedAt: number,
  sessionSince: number,
  /** Added by the follower from the user's settings, because vim's normal mode does not show on screen. */
  editorMode: text,
});
export type SessionStatus = z.output<typeof sessionStatus>;

/** The model named on the messages that the CLI writes itself. */
export const SYNTHETIC_MODEL = '<synthetic>';
