import { ANSWER_RESULTS, CHOICES } from '@steward/core';
import { z } from 'zod';
import { id } from '../fields.ts';
import { byId, route } from './route.ts';

const choice = z.enum(CHOICES);

export const promptView = z.object({
  /** Whether the project ships session content. */
  shipped: z.boolean(),
  /** What an answer names. It and the text are null where the request has not left the host. */
  promptId: id.nullable(),
  /** The request as the agent's CLI shows it, redacted. */
  text: z.string().nullable(),
  /** Why an answer is missing from the choices, in words. */
  warnings: z.array(z.string()),
  /** What the reader may answer now. Empty for a viewer. */
  choices: z.array(choice),
  answer: z.object({ choice, by: z.string(), result: z.enum(ANSWER_RESULTS) }).nullable(),
});
export type PromptView = z.output<typeof promptView>;

export const approvalRoutes = {
  prompts: {
    get: route('GET', '/tasks/{id}/prompt', 'Read the permission prompt that a card is stuck on, if any')
      .input(byId)
      .output(z.object({ prompt: promptView.nullable() })),
    answer: route('POST', '/tasks/{id}/prompt', 'Approve a permission prompt once, or deny it')
      .input(byId.extend({ promptId: id, choice }))
      .output(z.object({ confirmed: z.boolean(), text: z.string() })),
  },
};
