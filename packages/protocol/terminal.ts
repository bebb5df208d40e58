/**
 * A live terminal, from a runner to a browser. The browser's socket and a stream on the link carry the same messages, and
 * none is stored or retried. A screen is sent only once the last one was `seen`, so nothing queues behind a slow reader.
 */
import { LIMITS } from '@steward/core';
import { z } from 'zod';
import { id, text } from './fields.ts';

export const TERMINAL_PATH = '/api/v1/terminal';

export const TERMINAL_LIMITS = {
  viewersPerRunner: 32,
  viewersPerPerson: 8,
  /** A larger pane is shown from its top left corner. */
  columns: 1000,
  height: 300,
  rowChars: 16_000,
  /** The rows of one message. Those that do not fit come in the next. */
  screenChars: 64_000,
  keysChars: 1000,
  pasteChars: LIMITS.briefChars,
  idleMinutes: 5,
} as const;

// biome-ignore lint/suspicious/noControlCharactersInRegex: it is the one escape sequence that is let through.
export const COLOUR_CODE = /\x1b\[[\d;:]*m/g;

/** Text and colours only. So it can ask the browser's terminal nothing, and make it do nothing. */
const row = z
  .string()
  .max(TERMINAL_LIMITS.rowChars)
  .refine((value) => !/(?!\t)\p{Cc}/u.test(value.replace(COLOUR_CODE, '')), 'holds a control character');

const upTo = (max: number): z.ZodNumber => z.number().int().min(0).max(max);

const screen = z.object({
  say: z.literal('screen'),
  columns: upTo(TERMINAL_LIMITS.columns),
  height: upTo(TERMINAL_LIMITS.height),
  /** Null while it is hidden. */
  cursor: z.object({ x: upTo(TERMINAL_LIMITS.columns), y: upTo(TERMINAL_LIMITS.height) }).nullable(),
  /** Whether the program wants the arrow keys in their application form. */
  applicationKeys: z.boolean(),
  /** The rows that changed, each with its number from 0. */
  rows: z.array(z.tuple([upTo(TERMINAL_LIMITS.height), row])).max(TERMINAL_LIMITS.height),
});
export type TerminalScreen = z.output<typeof screen>;

const status = z.object({
  say: z.literal('status'),
  /** Only a `live` pane takes keys. `scrolling` is tmux's copy mode, and `synchronized` its `synchronize-panes`. */
  pane: z.enum(['waiting', 'live', 'dead', 'scrolling', 'synchronized']),
  /** Who has control. */
  holder: text(LIMITS.nameChars).nullable(),
  isYours: z.boolean(),
  mayControl: z.boolean(),
});
export type TerminalStatus = z.output<typeof status>;

const ended = z.object({
  say: z.literal('ended'),
  /** Asking again may help after `lost`, and will not after `refused`. */
  cause: z.enum(['over', 'not_shipped', 'lost', 'refused']),
  detail: text(LIMITS.detailChars),
});
export type TerminalEnd = z.output<typeof ended>;

export const toViewer = z.discriminatedUnion('say', [
  screen,
  status,
  z.object({ say: z.literal('notice'), about: z.enum(['idle', 'not_typed']) }),
  ended,
]);
export type ToViewer = z.output<typeof toViewer>;

export const fromViewer = z.discriminatedUnion('say', [
  z.object({ say: z.enum(['seen', 'take', 'release']) }),
  z.object({ say: z.literal('keys'), text: z.string().max(TERMINAL_LIMITS.keysChars) }),
  z.object({ say: z.literal('paste'), text: z.string().max(TERMINAL_LIMITS.pasteChars) }),
]);
export type FromViewer = z.output<typeof fromViewer>;

/** A stream names a task or a slot, never a tmux target. Only a task's can name a person who may take control. */
const opening = z.object({
  say: z.literal('open'),
  projectId: id,
  subject: z.union([z.object({ taskId: id, operator: text(LIMITS.nameChars).nullable() }), z.object({ slotId: id })]),
});
export type StreamOpening = z.output<typeof opening>;

const toStream = z.discriminatedUnion('say', [opening, z.object({ say: z.literal('close') }), ...fromViewer.options]);
export type ToStream = z.output<typeof toStream>;

export const streamToRunner = z.object({ type: z.literal('stream'), streamId: id, message: toStream });
export const streamFromRunner = z.object({ type: z.literal('stream'), streamId: id, message: toViewer });

export const terminalEnd = (cause: TerminalEnd['cause'], detail: string): TerminalEnd => ({
  say: 'ended',
  cause,
  detail,
});
export const NOT_SHIPPED = terminalEnd('not_shipped', 'This project does not ship session content.');
export const SESSION_OVER = terminalEnd('over', 'This session is not running.');
