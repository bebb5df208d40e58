/** Every error leaves as one plain line, which the web app and the CLI show as it is. */
import { ORPCError, ValidationError } from '@orpc/server';
import { describeFault, isDatabaseAway, type Log, Refusal } from '@steward/control';
import type { z } from 'zod';
import { NO_DATABASE, NOT_JSON, OUR_FAULT, TOO_LARGE } from './http.ts';

const FIELDS_NAMED = 3;
const NAME_CHARS = 64;

const plain = (text: string): string => text.replace(/[\s\p{Cc}]+/gu, ' ');
const quoted = (name: PropertyKey): string => plain(String(name)).slice(0, NAME_CHARS);

/** The contract words its own rules to follow a field's name. zod's own wording starts with a capital, and does not. */
function describeRule(issue: z.core.$ZodIssue): string {
  if (/^[a-z]/.test(issue.message)) return issue.message;
  switch (issue.code) {
    case 'invalid_type':
      if (issue.message.endsWith('undefined')) return 'is missing';
      return `must be ${TYPE_WORDS[issue.expected] ?? `a ${issue.expected}`}`;
    case 'invalid_value':
      return `must be one of: ${issue.values.join(', ')}`;
    case 'too_big':
      return `must be at most ${issue.maximum}${UNIT_WORDS[issue.origin] ?? ''}`;
    case 'too_small':
      return `must be at least ${issue.minimum}${UNIT_WORDS[issue.origin] ?? ''}`;
    default:
      return 'is not valid';
  }
}

const TYPE_WORDS: Record<string, string> = {
  string: 'text',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a JSON object',
};
const UNIT_WORDS: Record<string, string> = { string: ' characters long', array: ' items long' };

function describeIssues(issues: z.core.$ZodIssue[]): string {
  const byField = new Map<string, string>();
  for (const issue of issues) {
    if (issue.code === 'unrecognized_keys')
      for (const key of issue.keys) byField.set(quoted(key), 'is not a known field');
    else {
      const field = issue.path.map(quoted).join('.') || 'The request’s body';
      byField.set(field, byField.get(field) ?? describeRule(issue));
    }
  }
  const faults = [...byField].slice(0, FIELDS_NAMED).map(([field, rule]) => `${field} ${rule}`);
  return `${faults.join('; ')}. Correct it and try again.`;
}

export function toApiError(error: unknown, log: Log): ORPCError<string, unknown> {
  if (error instanceof Refusal) return new ORPCError(error.code, { message: plain(error.message) });
  if (error instanceof SyntaxError) return new ORPCError('BAD_REQUEST', { message: NOT_JSON });
  if (error instanceof ORPCError && error.code === 'PAYLOAD_TOO_LARGE')
    return new ORPCError(error.code, { message: TOO_LARGE });
  if (error instanceof ORPCError && error.code === 'BAD_REQUEST' && error.cause instanceof ValidationError) {
    return new ORPCError(error.code, { message: describeIssues(error.cause.issues as z.core.$ZodIssue[]) });
  }
  log.error(describeFault(error), 'A request failed');
  if (isDatabaseAway(error)) return new ORPCError('SERVICE_UNAVAILABLE', { message: NO_DATABASE });
  return new ORPCError('INTERNAL_SERVER_ERROR', { message: OUR_FAULT });
}
