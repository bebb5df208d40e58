/** Reads the captures in a file: one on each line, or one capture or a list of them laid out as `jq` does. */
import { AGENT_NAMES, type Capture } from '@steward/core';
import { z } from 'zod';
import { Problem } from './problem.ts';
import { readTextFile } from './text-file.ts';

const FILE_CHARS = 100_000_000;
const SCREEN_CHARS = 1_000_000;
const MOST_EVENTS = 10_000;
const NEXT_STEP = 'Each line must be one capture, as `steward capture` prints it.';

const knownZones = new Set<string>();
function isZone(timeZone: string): boolean {
  try {
    if (!knownZones.has(timeZone)) new Intl.DateTimeFormat('en', { timeZone });
    knownZones.add(timeZone);
    return true;
  } catch {
    return false;
  }
}

const optional = <Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema> | undefined> =>
  schema.nullish().transform((value) => value ?? undefined);
const listOf = <Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[] | undefined> =>
  optional(z.array(item, 'must be a list').max(MOST_EVENTS, 'may hold 10,000 at most'));

const text = z.string('must be text');
const flag = z.boolean('must be true or false').default(false);
const cells = z.int('must be a whole number');
/** As `date` writes it too: with a space before the time, or no colon in the offset. */
const time = text
  .transform((written) => written.replace(' ', 'T').replace(/([+-]\d\d)(\d\d)$/, '$1:$2'))
  .pipe(z.iso.datetime({ offset: true, error: 'must be a time with its zone, such as 2026-01-31T09:00:00Z' }));

const capture = z.object(
  {
    agent: z.enum(AGENT_NAMES, `must be one of ${AGENT_NAMES.join(', ')}`),
    now: time,
    timeZone: text.refine(isZone, 'must be a zone, such as Europe/Oslo'),
    screen: text.max(SCREEN_CHARS, 'may hold 1,000,000 characters at most'),
    pane: optional(
      z.object(
        {
          title: text.default(''),
          command: text.default(''),
          dead: flag,
          inMode: flag,
          width: cells.default(0),
          height: cells.default(0),
          cursorX: optional(cells),
          cursorY: optional(cells),
        },
        'must be an object',
      ),
    ),
    status: optional(z.unknown()),
    records: listOf(z.unknown()),
    hooks: listOf(z.object({ at: time, payload: z.unknown() }, 'must hold at and payload')),
  },
  'must be an object',
);

function parse(value: unknown, place: string): Capture {
  const { data, error } = capture.safeParse(value, { reportInput: true });
  if (data) return data;
  const { path = [], input, message } = error.issues[0] ?? {};
  throw new Problem(
    `${place}: ${path.join('.') || 'it'} ${input === undefined ? 'is missing' : message}. ${NEXT_STEP}`,
  );
}

function jsonIn(source: string): unknown {
  try {
    return JSON.parse(source.trim());
  } catch {
    return undefined;
  }
}

export async function readCaptures(path: string): Promise<Capture[]> {
  const name = path === '-' ? 'The input' : path;
  const source = await readTextFile(path, FILE_CHARS);
  const whole = /^\s*(?:\[|\{ *\n)/.test(source) ? jsonIn(source) : undefined;
  if (whole) return [whole].flat().map((value, index) => parse(value, `${name}, capture ${index + 1}`));
  return source.split('\n').flatMap((line, index) => {
    if (line.trim() === '') return [];
    const [value, place] = [jsonIn(line), `${name}, line ${index + 1}`];
    if (value === undefined) throw new Problem(`${place}: it is not valid JSON, or is cut short. ${NEXT_STEP}`);
    return [parse(value, place)];
  });
}
