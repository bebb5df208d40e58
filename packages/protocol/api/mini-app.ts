/** The board in Telegram. Each call carries Telegram's `initData`, which opens these routes and no other. */
import { z } from 'zod';
import { id, text } from '../fields.ts';
import { projectRef, route } from './route.ts';
import { cardDetail, cardView } from './views/index.ts';

export const MINI_APP_PATH = '/telegram';

const signed = z.object({ initData: text(4096) });

const miniBoard = z.object({
  projects: z.array(projectRef.extend({ paused: z.boolean() })),
  /** The open ones, and the last few that are done. */
  cards: z.array(cardView),
});
export type MiniBoard = z.output<typeof miniBoard>;

export const miniAppRoutes = {
  miniApp: {
    board: route('POST', '/telegram/board', 'Read your boards, with the initData of Telegram’s Mini App')
      .input(signed)
      .output(miniBoard),
    card: route('POST', '/telegram/board/{id}', 'Read a card, with the initData of Telegram’s Mini App')
      .input(signed.extend({ id }))
      .output(cardDetail),
  },
};
