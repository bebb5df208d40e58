/** The pieces that the sections of `runner.yaml` share. */
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { describeSpan, LIMITS, SPAN_UNITS } from '@steward/core';
import { hostPath, line, listOf, namedOnce } from '@steward/protocol';
import { z } from 'zod';

export { argv } from '@steward/protocol';

export const expandHome = (path: string): string => (/^~(\/|$)/.test(path) ? join(homedir(), path.slice(1)) : path);

export const absolutePath = hostPath.transform(expandHome).refine(isAbsolute, 'must be an absolute path');

export const gitName = line(255).regex(/^[^-\s][^\s]*$/, 'is not a name that git accepts');

export const flag = (otherwise: boolean) => z.boolean('must be true or false').default(otherwise);

/** People type it in a command, so it is one word. */
export const dutyName = line(LIMITS.nameChars).regex(
  /^[A-Za-z0-9][\w.-]*$/,
  'must be one word of letters, digits, dots, - and _',
);

export const namedList = <S extends z.ZodType<{ name: string }>>(item: S, most: number = LIMITS.duties) =>
  listOf(item, most).superRefine(namedOnce);

const A_DURATION = 'must be a length of time with its unit, such as 90s, 5m, 2h or 1d';
const DURATION = /^(\d{1,6}(?:\.\d{1,3})?) ?(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:ours?|rs?)?|d(?:ays?)?)$/;

/** `5m` or `5 minutes`, as milliseconds. */
export const duration = ({ minMs = SPAN_UNITS.s, maxMs = 366 * SPAN_UNITS.d } = {}) =>
  z.string(A_DURATION).transform((typed, context): number => {
    const [, amount, unit] = DURATION.exec(typed.trim()) ?? [];
    const ms = unit ? Math.round(Number(amount) * SPAN_UNITS[unit[0] as keyof typeof SPAN_UNITS]) : null;
    if (ms === null) context.addIssue(A_DURATION);
    else if (ms < minMs || ms > maxMs)
      context.addIssue(`must be from ${describeSpan(minMs)} to ${describeSpan(maxMs)}`);
    return ms ?? z.NEVER;
  });
