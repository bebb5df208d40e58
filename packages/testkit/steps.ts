import type { Instant } from '@steward/core';

export type Block = { type: 'text'; text: string } | { type: 'tool_use'; name: string; input: object };

type Limit = { resetsAt: Instant; window: 'five_hour' | 'seven_day' };

/** What the model does with one request. */
export type Step = { releasedBy?: Promise<void> } & (
  | {
      kind: 'reply';
      block: Block;
      ending: 'complete' | 'cut' | 'hang';
      wordGapMs: number;
      headers?: Record<string, string>;
    }
  | { kind: 'error'; status: number; type: string; message: string; headers: Record<string, string>; limit?: Limit }
);

const ERRORS: Record<number, [type: string, message: string]> = {
  400: ['invalid_request_error', 'The request is not valid'],
  401: ['authentication_error', 'invalid x-api-key'],
  403: ['permission_error', 'Not allowed'],
  404: ['not_found_error', 'Not found'],
  429: ['rate_limit_error', 'Too many requests'],
  529: ['overloaded_error', 'Overloaded'],
};

/** Answers with text, which ends the turn. With `wordGapMs` it streams slowly. */
export function say(text: string, { wordGapMs = 0 }: { wordGapMs?: number } = {}): Step {
  return { kind: 'reply', block: { type: 'text', text }, ending: 'complete', wordGapMs };
}

export function tool(name: string, input: object): Step {
  return { kind: 'reply', block: { type: 'tool_use', name, input }, ending: 'complete', wordGapMs: 0 };
}

export const bash = (command: string): Step => tool('Bash', { command, description: 'Run a command' });
export const finish = (summary: string): Step => tool('mcp__steward__finish', { summary });
export const ask = (question: string): Step => tool('mcp__steward__ask', { question });

/** Ends the turn with one final API error, however often the CLI tries again. */
export function fail(status: number, message?: string): Step {
  const [type, usual] = ERRORS[status] ?? ['api_error', 'Internal server error'];
  return { kind: 'error', status, type, message: message ?? usual, headers: {} };
}

/** Drops the connection in the middle of a sentence. */
export function cutOff(text = 'I was about to'): Step {
  return { kind: 'reply', block: { type: 'text', text }, ending: 'cut', wordGapMs: 0 };
}

/** Starts a reply and never ends it. */
export function hang(text = 'Let me think'): Step {
  return { kind: 'reply', block: { type: 'text', text }, ending: 'hang', wordGapMs: 0 };
}

/** A subscription's limit. Claude Code shows it as one only in a sandbox made with `subscription: true`. */
export function usageLimit(resetsAt: Instant, window: Limit['window'] = 'five_hour'): Step {
  const reset = String(Math.round(resetsAt / 1000));
  const span = window === 'five_hour' ? '5h' : '7d';
  const fields = {
    status: 'rejected',
    reset,
    'representative-claim': window,
    'overage-status': 'rejected',
    [`${span}-status`]: 'rejected',
    [`${span}-reset`]: reset,
    [`${span}-utilization`]: '1.0',
  };
  const headers = Object.fromEntries(
    Object.entries(fields).map(([name, value]) => [`anthropic-ratelimit-unified-${name}`, value]),
  );
  return {
    kind: 'error',
    status: 429,
    type: 'rate_limit_error',
    message: 'Usage limit reached',
    headers,
    limit: { resetsAt, window },
  };
}

/** A reply whose headers say how much of a subscription is used. Each window is its percentage and its reset time. */
export function withAllowance(step: Step, windows: Partial<Record<'5h' | '7d', [number, Instant]>>): Step {
  const fields = Object.entries(windows).flatMap(([span, [percent, resetsAt]]) => [
    [`${span}-status`, 'allowed'],
    [`${span}-reset`, String(Math.round(resetsAt / 1000))],
    [`${span}-utilization`, String(percent / 100)],
  ]);
  const headers = [['status', 'allowed'], ...fields].map(([name, value]) => [
    `anthropic-ratelimit-unified-${name}`,
    value,
  ]);
  return { ...step, headers: Object.fromEntries(headers) };
}

/** A step whose request gets no answer until the test calls `release()`. */
export function hold(step: Step): Step & { release(): void } {
  let release = (): void => {};
  const releasedBy = new Promise<void>((resolve) => {
    release = resolve;
  });
  return { ...step, releasedBy, release };
}
