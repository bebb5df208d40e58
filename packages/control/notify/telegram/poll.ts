/** Fetches the bot's updates by long polling, and keeps its row saying whether that works. */
import type { Update } from 'grammy/types';
import { commandMenu } from '../../chat/commands.ts';
import type { Control } from '../../control.ts';
import { transact } from '../../store.ts';
import { mendChannels } from '../channels.ts';
import { announceBot } from './bot.ts';
import { type Bot, forGrammy } from './client.ts';
import { UPDATE_KINDS } from './heard.ts';
import { storeUpdates } from './inbox.ts';
import { TELEGRAM } from './places.ts';
import { describeBotTrouble, pauseAfter, TOKEN_REFUSED, TOKEN_UNREADABLE, type Trouble, troubleOf } from './trouble.ts';

/** One worker's time with one token. `tenure` matches the bot's row for as long as it lasts. */
export type Shift = {
  bot: Bot;
  tenure: { holder: string; sealedToken: string };
  pollSeconds: number;
  retryMs: number;
  signal: AbortSignal;
};

function showProblem({ prisma }: Control, { tenure }: Shift, problem: string | null): Promise<void> {
  return transact(prisma, async (tx) => {
    const row = await tx.telegramBot.findFirst({ where: tenure });
    if (!row) return;
    if (!problem) await mendChannels(tx, { ...TELEGRAM, problem: { in: [TOKEN_REFUSED, TOKEN_UNREADABLE] } });
    if (row.problem === problem) return;
    const failingSince = problem ? (row.failingSince ?? new Date()) : null;
    await tx.telegramBot.updateMany({ where: tenure, data: { problem, failingSince } });
    await announceBot(tx);
  });
}

/** Returns a step that polls once, and says how long to rest. `onStored` follows each batch. */
export function pollerFor(control: Control, shift: Shift, onStored: () => void): () => Promise<number> {
  const { bot, tenure, pollSeconds, retryMs, signal } = shift;
  /** Sent only until it has confirmed its batch: kept any longer, it could hide ids that start again lower. */
  let offset: number | undefined;
  let state: 'untried' | 'well' | Trouble['kind'] = 'untried';
  let failures = 0;
  let shownMenu = '';

  async function failed(trouble: Trouble): Promise<number> {
    if (signal.aborted) return 0;
    state = trouble.kind;
    // One dropped connection, as when a laptop wakes, is no news.
    if (++failures > 1 || state !== 'down') await showProblem(control, shift, describeBotTrouble(trouble));
    return pauseAfter(trouble, failures, retryMs);
  }

  async function keep(updates: Update[]): Promise<boolean> {
    const kept = await transact(control.prisma, async (tx) => {
      const { count } = await tx.telegramBot.updateMany({ where: tenure, data: tenure });
      const commands = (await commandMenu(tx, control)).map(({ command }) => command);
      if (count > 0) await storeUpdates(tx, { ...bot, commands }, updates);
      return count > 0;
    });
    onStored();
    return kept;
  }

  async function showMenu(): Promise<void> {
    const menu = await commandMenu(control.prisma, control);
    if (JSON.stringify(menu) === shownMenu) return;
    if (await bot.api.setMyCommands(menu, {}, forGrammy(signal)).catch(() => false)) shownMenu = JSON.stringify(menu);
  }

  return async () => {
    // A short poll shows at once that all is well, but only a whole quiet one shows that a rival has gone.
    const timeout = state === 'well' || state === 'rival' ? pollSeconds : 0;
    const updates = await bot.api
      .getUpdates({ offset, timeout, allowed_updates: UPDATE_KINDS }, forGrammy(signal))
      .catch(troubleOf);
    if (!Array.isArray(updates)) return failed(updates);
    const last = updates.at(-1);
    if (last && !(await keep(updates))) return retryMs;
    offset = last && last.update_id + 1;

    if (state !== 'well' && !(state === 'rival' && last)) {
      await showProblem(control, shift, null);
      state = 'well';
      failures = 0;
    }
    await showMenu();
    return 0;
  };
}
