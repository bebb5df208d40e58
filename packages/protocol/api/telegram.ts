import { z } from 'zod';
import { id, isoTime } from '../fields.ts';
import { inProject, ok, route } from './route.ts';

export const botToken = z
  .string()
  .max(200, 'is longer than 200 characters')
  .trim()
  .regex(/^\d+:[\w-]+$/, 'should look like 123456:ABC-def. Copy the whole of it from @BotFather');

const telegramView = z.object({
  bot: z.object({ username: z.string(), problem: z.string().nullable(), failingSince: isoTime.nullable() }).nullable(),
  /** The caller's own. */
  chat: z.object({ channelId: id, name: z.string(), problem: z.string().nullable() }).nullable(),
  /** The caller's links that can still be used. One with no project is for their own chat. */
  openLinks: z.array(z.object({ projectId: id.nullable(), expiresAt: isoTime })),
});
export type TelegramView = z.infer<typeof telegramView>;

/** Sending `command` to the bot does the same as opening `url`. */
const telegramLink = z.object({ url: z.string(), command: z.string(), expiresAt: isoTime });
export type TelegramLink = z.infer<typeof telegramLink>;

export const telegramRoutes = {
  telegram: {
    get: route('GET', '/telegram', 'The Telegram bot, and your chat with it').output(telegramView),
    setBot: route('PUT', '/telegram/bot', 'Set or replace the bot’s token (the owner only)')
      .input(z.object({ token: botToken }))
      .output(telegramView),
    removeBot: route('DELETE', '/telegram/bot', 'Remove the bot, and unlink every chat (the owner only)').output(ok),
    link: route('POST', '/telegram/link', 'Make a one-time link for your Telegram account').output(telegramLink),
    unlink: route('DELETE', '/telegram/link', 'Unlink your Telegram account').output(ok),
    linkGroup: route('POST', '/projects/{project}/telegram/link', 'Make a one-time link that adds a group or topic')
      .input(inProject)
      .output(telegramLink),
  },
};
