/** What one JSON record of `claude -p` or `codex exec --json` tells. Any other program's JSON tells nothing. */
import type { AgentName, Tokens, Trouble } from '@steward/core';
import { z } from 'zod';
import type { Sighting } from '../reset-time.ts';
import { claudeTrouble, codexTrouble } from './troubles.ts';

export type News = {
  agent: AgentName;
  sessionId?: string;
  /** Null when the model answered, which ends any earlier trouble. */
  trouble?: Trouble | null;
  /** The session's totals so far, by model. */
  totals?: [model: string, tokens: Tokens][];
  isRetry?: boolean;
};

/** Codex's events do not name their model. */
const UNNAMED_MODEL = 'codex';

const sessionId = z.string().regex(/^[\w-]{1,100}$/);
const count = z.number().int().min(0).catch(0);
const text = z.string().catch('');

const modelUsage = z.object({
  inputTokens: count,
  outputTokens: count,
  cacheReadInputTokens: count,
  cacheCreationInputTokens: count,
  cacheCreationEphemeral1hInputTokens: count,
});

const claudeRecord = z.object({
  type: z.enum(['system', 'assistant', 'result']),
  session_id: sessionId,
  subtype: text,
  error: text,
  is_error: z.boolean().catch(false),
  result: text,
  api_error: text,
  api_error_status: count,
  modelUsage: z.record(z.string(), modelUsage).catch({}),
});

const codexRecord = z.discriminatedUnion('type', [
  z.object({ type: z.literal('thread.started'), thread_id: sessionId }),
  z.object({ type: z.literal('error'), message: z.string().startsWith('Reconnecting') }),
  z.object({
    type: z.literal('item.completed'),
    item: z.object({ type: z.enum(['agent_message', 'command_execution']) }),
  }),
  z.object({ type: z.literal('turn.failed'), error: z.object({ message: text }) }),
  z.object({
    type: z.literal('turn.completed'),
    usage: z.object({
      input_tokens: count,
      cached_input_tokens: count,
      cache_write_input_tokens: count,
      output_tokens: count,
    }),
  }),
]);

const tokensOf = (usage: z.output<typeof modelUsage>): Tokens => ({
  input: usage.inputTokens,
  output: usage.outputTokens,
  cacheRead: usage.cacheReadInputTokens,
  cacheWrite5m: Math.max(0, usage.cacheCreationInputTokens - usage.cacheCreationEphemeral1hInputTokens),
  cacheWrite1h: usage.cacheCreationEphemeral1hInputTokens,
});

function claudeNews(record: z.output<typeof claudeRecord>, sighting: Sighting): News {
  const news = { agent: 'claude', sessionId: record.session_id } as const;
  if (record.type === 'system') return { ...news, isRetry: record.subtype === 'api_retry' };
  if (record.type === 'assistant') return record.error ? news : { ...news, trouble: null };
  // The other subtypes are the job's own limits, such as its turns or its budget.
  const failed = record.is_error && record.subtype === 'success';
  const code =
    record.api_error === 'usage_limit_reached' ? 'usage_limit' : record.api_error_status >= 500 ? 'server_error' : '';
  return {
    ...news,
    trouble: failed ? claudeTrouble(record.result, sighting, code) : null,
    totals: Object.entries(record.modelUsage).map(([model, usage]) => [model, tokensOf(usage)]),
  };
}

function codexNews(record: z.output<typeof codexRecord>, sighting: Sighting): News {
  switch (record.type) {
    case 'thread.started':
      return { agent: 'codex', sessionId: record.thread_id };
    case 'error':
      return { agent: 'codex', isRetry: true };
    case 'item.completed':
      return { agent: 'codex', trouble: null };
    case 'turn.failed':
      return { agent: 'codex', trouble: codexTrouble(record.error.message, sighting) };
    case 'turn.completed': {
      const { input_tokens: all, cached_input_tokens: cacheRead, output_tokens: output } = record.usage;
      const cacheWrite5m = record.usage.cache_write_input_tokens;
      const input = Math.max(0, all - cacheRead - cacheWrite5m);
      const tokens = { input, output, cacheRead, cacheWrite5m, cacheWrite1h: 0 };
      return { agent: 'codex', trouble: null, totals: [[UNNAMED_MODEL, tokens]] };
    }
  }
}

export function newsIn(value: unknown, sighting: Sighting): News | null {
  if (typeof value !== 'object' || value === null) return null;
  if ('session_id' in value) {
    const { data } = claudeRecord.safeParse(value);
    return data ? claudeNews(data, sighting) : null;
  }
  const { data } = codexRecord.safeParse(value);
  return data ? codexNews(data, sighting) : null;
}
