/** A host's own commands. The link names one, and never carries its argv. */
import { LIMITS } from '@steward/core';
import { z } from 'zod';
import { id, line, text, wholeNumber } from '../fields.ts';

export const BUILT_IN_COMMANDS = [
  ...(['start', 'link', 'help', 'status', 'tasks', 'task', 'digest', 'away', 'pause', 'resume', 'board'] as const),
  ...(['rhythm', 'git', 'model', 'model_family', 'clear', 'cancel'] as const),
];
export type BuiltInCommand = (typeof BUILT_IN_COMMANDS)[number];

export const OWN_COMMANDS = { most: 50, words: 20, wordChars: 200, outputChars: 3500 };

export const ownCommand = z.object({
  name: z
    .string('must be a name, such as uptime')
    .regex(/^[a-z][a-z0-9_]{0,31}$/, 'must be up to 32 small letters, digits and _, as Telegram wants of a command')
    .refine((name) => BUILT_IN_COMMANDS.every((taken) => taken !== name), 'is one of Steward’s own commands'),
  description: line(200).default('A command of this host'),
  /** How many may follow it. */
  words: wholeNumber({ min: 0, max: OWN_COMMANDS.words }).default(0),
  role: z.enum(['operator', 'administrator'], 'must be operator or administrator').default('operator'),
  /** Those in which that role counts. Without it, all of the runner's. */
  projects: z.array(id, 'must be a list of project ids').min(1, 'is empty').max(200).optional(),
});
export type OwnCommand = z.output<typeof ownCommand>;

/** Each word becomes one argument, so the only way for it to be more than data is to look like an option. */
export function whyNotWords({ name, words: most }: OwnCommand, words: string[]): string | null {
  if (words.length > most) {
    return `/${name} takes ${most === 0 ? 'nothing' : most === 1 ? 'one word at most' : `${most} words at most`} after it.`;
  }
  if (words.some((word) => !line(OWN_COMMANDS.wordChars).safeParse(word).success)) {
    return `Each word may have ${OWN_COMMANDS.wordChars} characters at most, and no control characters.`;
  }
  return words.some((word) => /^[-+@]/.test(word))
    ? 'No word may start with -, + or @, which a program could take for an option.'
    : null;
}

export const ownCommandRequest = z.object({
  ask: z.literal('own_command'),
  name: line(LIMITS.nameChars),
  /** The project by whose role it is run. */
  projectId: id,
  words: z.array(line(OWN_COMMANDS.wordChars)).max(OWN_COMMANDS.words),
});
export type OwnCommandRequest = z.output<typeof ownCommandRequest>;

export const ownCommandReply = z.object({
  ask: z.literal('own_command'),
  /** Null when it exited with 0. */
  failure: text(LIMITS.detailChars).nullable(),
  output: text(OWN_COMMANDS.outputChars),
  /** The output is only the end of what it printed. */
  cut: z.boolean(),
});
export type OwnCommandReply = z.output<typeof ownCommandReply>;
