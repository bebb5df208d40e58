/** Conversations on the link. What a person says is stored, and sent again until a `heard` entry answers it. */
import { LIMITS } from '@steward/core';
import { z } from 'zod';
import { filledText, id, instant, text } from '../fields.ts';

export const utterance = z.object({
  id,
  conversationId: id,
  /** The world's project. */
  projectId: id,
  /** The name of the person who said it. */
  by: text(LIMITS.nameChars),
  at: instant,
  /** Words for the model, or one of /model, /model_family, /clear and /cancel. */
  text: filledText(LIMITS.messageChars),
  /** The projects that this person operates, in which the conversation may file tasks for them. */
  operates: z.array(id).max(200),
});
export type Utterance = z.output<typeof utterance>;

export const sayMessage = z.object({ type: z.literal('say'), utterance });

export const conversationReply = z.object({
  id,
  conversationId: id,
  projectId: id,
  at: instant,
  /** The utterances that it answers. None for a task's result. */
  answers: z.array(id).max(200),
  text: text(LIMITS.messageChars),
});
export type ConversationReply = z.output<typeof conversationReply>;

/** A turn has begun, or is over. */
const conversationRecord = z.object({ id, projectId: id, working: z.boolean() });
export type ConversationRecord = z.output<typeof conversationRecord>;

export const conversationEvents = [
  z.object({ type: z.literal('conversation'), conversation: conversationRecord }),
  z.object({ type: z.literal('heard'), utteranceId: id }),
  z.object({ type: z.literal('reply'), reply: conversationReply }),
] as const;
