/** What crosses the link for a permission prompt: its record, inside an incident, and a person's answer. */
import { ANSWER_RESULTS, CHOICES, DOUBTS, LIMITS, type Prompt, REQUEST_CHARS } from '@steward/core';
import { z } from 'zod';
import { id, instant, text } from './fields.ts';

const person = text(LIMITS.nameChars);

export const promptRecord = z.object({
  id,
  digest: text(64),
  text: text(REQUEST_CHARS).nullable(),
  doubts: z.array(z.enum(DOUBTS)).max(DOUBTS.length),
  answer: z.object({ choice: z.enum(CHOICES), by: person, at: instant, result: z.enum(ANSWER_RESULTS) }).nullable(),
}) satisfies z.ZodType<Prompt>;

/** It names a choice and never a key: the runner finds that on the screen. */
export const approvalRequest = z.object({
  ask: z.literal('answer_prompt'),
  taskId: id,
  promptId: id,
  choice: z.enum(CHOICES),
  by: person,
});
export type ApprovalRequest = z.output<typeof approvalRequest>;

/** With a `refusal`, no key was sent. `confirmed` says that a look afterwards found the prompt gone. */
export const approvalReply = z.object({
  ask: z.literal('answer_prompt'),
  refusal: text(LIMITS.detailChars).nullable(),
  confirmed: z.boolean(),
});
export type ApprovalReply = z.output<typeof approvalReply>;
