import { z } from 'zod';
import { id, isoTime } from '../fields.ts';
import { inProject, projectRef, route } from './route.ts';

const conversationView = z.object({
  id,
  name: z.string(),
  /** `group` is a plain one, or a forum's General topic. */
  place: z.enum(['topic', 'group', 'chat', 'desk']),
  /** The world's. */
  project: projectRef,
  runner: z.object({ id, name: z.string(), connected: z.boolean() }),
  /** How many messages its runner has yet to hear. */
  waiting: z.number(),
  activeAt: isoTime,
});
export type ConversationView = z.output<typeof conversationView>;

export const conversationRoutes = {
  conversations: {
    list: route('GET', '/conversations', 'List the conversations with your worlds, latest first')
      .input(inProject.partial())
      .output(z.array(conversationView)),
  },
};
