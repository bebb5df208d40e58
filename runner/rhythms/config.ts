/** A checkout's `rhythms` in `runner.yaml`. */
import { describeSpan, LIMITS, RHYTHM_INPUTS, type Trigger } from '@steward/core';
import { line, listOf } from '@steward/protocol';
import { z } from 'zod';
import { type ProcedureConfig, whyNotProcedure } from '../procedures/config.ts';
import { duration, dutyName, namedList } from '../yaml/fields.ts';

const MOST_PATHS = 50;

const rhythm = z
  .strictObject(
    {
      name: dutyName,
      procedure: dutyName,
      every: duration().optional(),
      offset: duration({ minMs: 0 }).optional(),
      quiet: duration().optional(),
      after: dutyName.optional(),
      input: z.enum(RHYTHM_INPUTS, `must be one of: ${RHYTHM_INPUTS.join(', ')}`).default('repository'),
      paths: listOf(
        line(LIMITS.patternChars).refine(
          (path) => !/^~\/|(^|\/)\.\.(\/|$)/.test(path),
          'must be inside the repository',
        ),
        MOST_PATHS,
      ),
    },
    'must look like { name: nightly, procedure: reflect, every: 1d }',
  )
  .transform(({ every, offset, quiet, after, ...common }, context) => {
    const given: (Trigger | undefined)[] = [
      every ? { everyMs: every, offsetMs: offset ?? 0 } : undefined,
      quiet ? { quietMs: quiet } : undefined,
      after ? { after } : undefined,
    ];
    const [trigger, another] = given.filter(Boolean);
    if (!trigger || another) context.addIssue('needs exactly one of every, quiet and after');
    else if (offset !== undefined && offset >= (every ?? 0)) {
      const message = every ? `must be less than every, which is ${describeSpan(every)}` : 'goes only with every';
      context.addIssue({ code: 'custom', path: ['offset'], input: offset, message });
    } else return { ...common, trigger };
    return z.NEVER;
  });
export type RhythmConfig = z.output<typeof rhythm>;

export const rhythms = namedList(rhythm);

/** The rhythm that it comes after, the one that this comes after, and so on. In a circle, it is among them itself. */
export function leadersOf(all: RhythmConfig[], name: string): string[] {
  const leaders: string[] = [];
  for (let next = name; ; ) {
    const trigger = all.find((one) => one.name === next)?.trigger;
    if (!trigger || !('after' in trigger) || leaders.includes(trigger.after)) return leaders;
    next = trigger.after;
    leaders.push(next);
  }
}

type Known = { procedures: ProcedureConfig[]; hasWorld: boolean };

/** What each names that is not there. */
export function faultsOfRhythms(all: RhythmConfig[], known: Known): [path: [number, string], message: string][] {
  return all.flatMap(({ name, procedure, input }, index) => {
    const leaders = leadersOf(all, name);
    const [leader] = leaders;
    const faults = {
      procedure: whyNotProcedure(known.procedures, procedure),
      input: input === 'world' && !known.hasWorld && 'is the world, and no checkout has `world`. Give one that',
      after: leaders.includes(name)
        ? `goes round in a circle (${[name, ...leaders].join(' after ')}), so none would ever run`
        : leader && !all.some((one) => one.name === leader) && `names ${leader}, which is no rhythm of this checkout`,
    };
    return Object.entries(faults).flatMap(([field, fault]): [[number, string], string][] =>
      fault ? [[[index, field], fault]] : [],
    );
  });
}
