/** Who is asking, where, and how the words of a command are taken apart. */
import type { z } from 'zod';
import type { Caller } from '../access/caller.ts';
import type { Membership } from '../access/roles.ts';
import type { Control } from '../control.ts';
import type { Line } from '../notify/message.ts';
import { Refusal } from '../refusal.ts';

export type Asking = {
  control: Control;
  caller: Caller;
  /** The caller's projects that may be spoken of here: in a group, only those that post there. */
  projects: Membership[];
  inGroup: boolean;
  /** Takes an answer that is slow in coming, so that nobody else waits for it. */
  later(answer: Promise<LateAnswer>): void;
};

export type LateAnswer = { lines: Line[]; excerpt?: string };

/** `rest` is what follows the command's own words, as it was typed. */
export type Answerer = (asking: Asking, rest: string) => Promise<Line[]>;

export function firstWord(text: string): [word: string, rest: string] {
  const [, word = '', rest = ''] = /^(\S*)(.*)$/s.exec(text.trim()) ?? [];
  return [word, rest.trim()];
}

/** The named project, or all of them. */
export function projectsNamed({ projects }: Asking, name: string): Membership[] {
  if (!name) return projects;
  const found = projects.find((each) => each.name === name);
  const alike = projects.filter((each) => each.name.toLowerCase() === name.toLowerCase());
  if (found || alike.length === 1) return found ? [found] : alike;
  const names = projects.map((each) => each.name).join(', ');
  throw new Refusal('NOT_FOUND', `There is no project of that name here. Choose from: ${names}.`);
}

export function parsed<T>(what: string, schema: z.ZodType<T>, value: unknown): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  throw new Refusal('BAD_REQUEST', `The ${what} ${result.error.issues[0]?.message}.`);
}

export function orRefusal(lines: Promise<Line[]>, ...lead: Line): Promise<Line[]> {
  return lines.catch((error: unknown) => {
    if (error instanceof Refusal) return [[...lead, error.message]];
    throw error;
  });
}
