/** The records of a rollout, which is Codex's log of one thread, cut down to the fields that Steward reads. */
import { type Allowance, billedModel, type Instant, REQUEST_CHARS, type UsageWindow } from '@steward/core';
import { z } from 'zod';
import type { Reply } from '../agent.ts';

const MESSAGE_CHARS = 4000;
const DAY_MINUTES = 24 * 60;

/** A field that another version writes differently is lost alone. */
const maybe = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined);
const count = maybe(z.number().int().nonnegative());
const limitWindow = maybe(z.object({ used_percent: z.number(), window_minutes: count, resets_at: count }));

const rolloutRecord = z.object({
  timestamp: z.string().refine((text) => Number.isFinite(Date.parse(text))),
  type: z.string(),
  payload: z.object({
    type: maybe(z.string()),
    role: maybe(z.string()),
    reason: maybe(z.string()),
    item: maybe(z.object({ type: z.string() })),
    name: maybe(z.string()),
    /** A tool call's script, or its JSON. One that no screen could show whole is not kept. */
    input: maybe(z.string().max(REQUEST_CHARS)),
    arguments: maybe(z.string().max(REQUEST_CHARS)),
    last_agent_message: maybe(z.string().transform((text) => text.slice(-MESSAGE_CHARS))),
    error: maybe(
      z.object({
        message: z.string().transform((text) => text.slice(0, MESSAGE_CHARS)),
        codex_error_info: maybe(z.string()),
      }),
    ),
    rate_limits: maybe(z.object({ limit_id: maybe(z.string()), primary: limitWindow, secondary: limitWindow })),
    thread_settings: maybe(z.object({ service_tier: maybe(z.string()) })),
    thread_id: maybe(z.string()),
    response_id: maybe(z.string()),
    model: maybe(z.string()),
    usage: maybe(
      z.object({
        input_tokens: count,
        cached_input_tokens: count,
        cache_write_input_tokens: count,
        output_tokens: count,
      }),
    ),
  }),
});
export type RolloutRecord = z.output<typeof rolloutRecord>;

/** Codex has no status file. This is what the follower found out from its process. */
export const threadStatus = z.object({ sessionId: z.string().nullable(), exited: z.boolean() });

export type EventKind = 'started' | 'prompted' | 'moved' | 'answered' | 'failed' | 'interrupted' | 'limits';
export type Event = RolloutRecord['payload'] & { kind: EventKind; at: Instant };

export const parseRecord = (value: unknown): RolloutRecord | undefined => rolloutRecord.safeParse(value).data;

export function kindOf({ type, payload }: RolloutRecord): EventKind | null {
  if (type === 'response_item') {
    return payload.role === 'assistant' || /_call(?:_output)?$|^reasoning$/.test(payload.type ?? '') ? 'moved' : null;
  }
  if (type !== 'event_msg') return null;
  if (payload.type === 'task_started') return 'started';
  if (payload.type === 'user_message' || payload.item?.type === 'UserMessage') return 'prompted';
  if (payload.type === 'task_complete') return payload.error ? 'failed' : 'answered';
  if (payload.type === 'turn_aborted') return payload.reason === 'interrupted' ? 'interrupted' : null;
  return payload.rate_limits?.primary || payload.rate_limits?.secondary ? 'limits' : null;
}

/** What places a permission prompt: the call that asks, and the last tool's result. `wait` only polls an earlier call. */
export function landmarkOf({ type, payload }: RolloutRecord): 'call' | 'result' | null {
  if (type === 'response_item') return /_call$/.test(payload.type ?? '') && payload.name !== 'wait' ? 'call' : null;
  const isTool = ['CommandExecution', 'FileChange', 'McpToolCall'].includes(payload.item?.type ?? '');
  return isTool && payload.type === 'item_completed' ? 'result' : null;
}

/** In the order in which they were written. */
export function eventsIn(records: unknown[] = []): Event[] {
  return records.flatMap((value) => {
    const record = parseRecord(value);
    const kind = record && kindOf(record);
    return kind ? [{ ...record.payload, kind, at: Date.parse(record.timestamp) }] : [];
  });
}

export const lastOf = (events: Event[], ...kinds: EventKind[]): Event | undefined =>
  events.findLast(({ kind }) => kinds.includes(kind));

/** The event that says how the last turn stands. */
export const standingOf = (events: Event[]): Event | undefined =>
  lastOf(events, 'started', 'prompted', 'answered', 'failed', 'interrupted');

/** Which window is which goes by its length: some plans have only the weekly one, as their first. */
export function allowanceIn(events: Event[]): Allowance | null {
  const report = lastOf(events, 'limits');
  if (!report) return null;
  const allowance: Allowance = { fiveHour: null, weekly: null, reportedAt: report.at };
  for (const [index, window] of [report.rate_limits?.primary, report.rate_limits?.secondary].entries()) {
    if (!window) continue;
    const isWeekly = window.window_minutes ? window.window_minutes > DAY_MINUTES : index > 0;
    const usage: UsageWindow = {
      usedPercent: Math.min(Math.max(window.used_percent, 0), 100),
      resetsAt: window.resets_at ? window.resets_at * 1000 : null,
    };
    allowance[isWeekly ? 'weekly' : 'fiveHour'] = usage;
  }
  return allowance;
}

/** Whether the replies after this record are on the fast tier. Undefined for a record that does not say. */
export const fastTierIn = ({ payload: { thread_settings: settings } }: RolloutRecord): boolean | undefined =>
  settings && ['priority', 'fast'].includes(settings.service_tier ?? '');

/** A fork repeats its parent's records, which keep the parent's thread id. `input_tokens` includes the cached ones. */
export function replyIn({ type, timestamp, payload }: RolloutRecord, threadId: string, isFast: boolean): Reply | null {
  const { usage, model, response_id: response, thread_id: thread } = payload;
  if (type !== 'token_usage_record' || !usage || thread !== threadId) return null;
  const { cached_input_tokens: cacheRead = 0, cache_write_input_tokens: cacheWrite5m = 0 } = usage;
  const input = Math.max(0, (usage.input_tokens ?? 0) - cacheRead - cacheWrite5m);
  const tokens = { input, output: usage.output_tokens ?? 0, cacheRead, cacheWrite5m, cacheWrite1h: 0 };
  return {
    id: `${thread} ${response} ${timestamp}`,
    at: Date.parse(timestamp),
    model: billedModel(model ?? 'unknown', tokens, isFast),
    tokens,
  };
}
