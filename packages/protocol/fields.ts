/** The small schemas that the API, the link and the files share. Each states its limit in its error. */
import { AGENT_NAMES, type CardFields, LIMITS, PERMISSION_MODES, PUBLISH_MODES, type Settings } from '@steward/core';
import { z } from 'zod';

/** Ids appear in refs, paths and tmux names, so they are plain. */
export const id = z.string().regex(/^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$/, 'is not a valid id');
export const commit = z.string().regex(/^[0-9a-f]{40,64}$/, 'is not a whole git object id');
export const isoTime = z.iso.datetime();

/** An instant in code, and an ISO time wherever it is stored or sent. */
export const instant = z.codec(isoTime, z.number(), {
  decode: (text) => Date.parse(text),
  encode: (ms) => new Date(ms).toISOString(),
});

const UNSTORABLE = /[\0\p{Surrogate}]/u;

export const text = (maxChars: number): z.ZodString =>
  z
    .string()
    .max(maxChars, `is longer than ${maxChars.toLocaleString('en')} characters`)
    .refine((value) => !UNSTORABLE.test(value), 'holds a NUL or a broken character');

export const filledText = (maxChars: number): z.ZodString =>
  text(maxChars).refine((value) => value.trim() !== '', 'is empty');

export const line = (maxChars: number): z.ZodString =>
  filledText(maxChars).refine((value) => !/\p{Cc}/u.test(value), 'must be one line, with no control characters');

export function wholeNumber({ min, max }: { min: number; max: number }): z.ZodNumber {
  const rule = `must be a whole number from ${min} to ${max}`;
  return z.number(rule).int(rule).min(min, rule).max(max, rule);
}

const oneOf = <const T extends readonly [string, ...string[]]>(values: T) =>
  z.enum(values, `must be one of: ${values.join(', ')}`);

const onOff = z.boolean('must be true or false');
export const hostPath = line(LIMITS.pathChars);
export const agentName = oneOf(AGENT_NAMES);
export const permissionMode = oneOf(PERMISSION_MODES);
export const model = text(LIMITS.modelChars).regex(/^\w[\w.:/@[\]-]*$/, 'is not a model name, such as sonnet');

function isZone(timeZone: string): boolean {
  try {
    return /^[A-Za-z]/.test(new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone);
  } catch {
    return false;
  }
}
export const zone = line(LIMITS.nameChars).refine(isZone, 'is not a time zone, such as Europe/Paris');

const DOLLARS = `must be dollars from ${LIMITS.budgetUsd.min} to ${LIMITS.budgetUsd.max}, such as 12.50`;
export const budgetUsd = z.number(DOLLARS).min(LIMITS.budgetUsd.min, DOLLARS).max(LIMITS.budgetUsd.max, DOLLARS);
export const budgetTokens = wholeNumber(LIMITS.budgetTokens);

export const cardFields = z.object({
  title: line(LIMITS.titleChars),
  brief: text(LIMITS.briefChars),
  priority: wholeNumber(LIMITS.priority),
  agent: agentName.nullable(),
  model: model.nullable(),
  permissionMode: permissionMode.nullable(),
}) satisfies z.ZodType<CardFields>;

export const settings = z.object({
  enabled: onOff,
  silenceMinutes: wholeNumber(LIMITS.silenceMinutes),
  digestTime: z.string().regex(/^([01]\d|2[0-3]):[0-5]\d$/, 'must be a 24-hour time, such as 09:00'),
  nudge: onOff,
  dismiss: onOff,
  resume: onOff,
  holdPushes: onOff,
  continueAtReset: onOff,
  continueAfterOutage: onOff,
  shadow: onOff,
  backgroundMinutes: wholeNumber(LIMITS.backgroundMinutes),
  reservePercent: wholeNumber(LIMITS.reservePercent),
  slotPattern: line(LIMITS.patternChars).nullable(),
  shipContent: onOff,
  keepTranscripts: onOff,
  publish: oneOf(PUBLISH_MODES),
  paused: onOff,
  budgetUsd: budgetUsd.nullable(),
  budgetTokens: budgetTokens.nullable(),
  agent: agentName,
  model: model.nullable(),
  permissionMode: permissionMode.nullable(),
}) satisfies z.ZodType<Settings>;

/** As a released Steward stored or sent them. No default is on `settings` itself, where it would turn up in every partial change. */
export const heardSettings = settings.extend({ keepTranscripts: onOff.default(false) });
