/** The bot's ear. Any number of workers may run it: the one that holds the lease on the bot's row does the work. */
import { minutes, seconds } from '@steward/core';
import type { TelegramBot } from '@steward/db';
import type { Control } from '../../control.ts';
import { describeFault } from '../../faults.ts';
import { newId } from '../../ids.ts';
import type { Change } from '../../live/changes.ts';
import { answererFor, wakesBot } from './answers.ts';
import { attendantFor } from './attend.ts';
import { announceBot } from './bot.ts';
import { openBot } from './client.ts';
import { handleNext } from './inbox.ts';
import { startLoop } from './loop.ts';
import { pollerFor } from './poll.ts';

const PACE = { leaseMs: seconds(15), pollSeconds: 25, retryMs: seconds(1), gapMs: seconds(1) };
const NO_BOT_MS = minutes(5);
/** An answer on its way is given this long at a stop, since cutting it off could send it twice. */
const GRACE_MS = seconds(3);

type Pace = typeof PACE;
type Running = { /** Resolves once the update in hand, if any, is handled. */ stop(): Promise<void> };

const concernsBot = ({ topic, projectId, userId }: Change): boolean =>
  topic === 'hello' || (topic === 'channels' && !projectId && !userId);

/** Fetching, handling and answering each go at their own pace, so that trouble with one does not hold up the others. */
function startShift(
  control: Control,
  row: TelegramBot,
  holder: string,
  { pollSeconds, retryMs, gapMs }: Pace,
): Running | null {
  const bot = openBot(control, row);
  const listener = openBot(control, row, pollSeconds);
  if (!bot || !listener) return null;
  const [stopper, cutOff] = [new AbortController(), new AbortController()];
  const { signal } = stopper;
  const repeat = (step: () => Promise<number>) => startLoop(step, control.log, retryMs, signal);

  const answering = repeat(answererFor(control, bot, { retryMs, gapMs }, cutOff.signal));
  const attending = repeat(attendantFor(control, bot, signal));
  const watch = control.changes.watch(wakesBot, signal);
  const waking = repeat(async () => {
    if ((await watch.next(NO_BOT_MS)).length > 0) for (const loop of [answering, attending]) loop.wake();
    return 0;
  });
  const handling = repeat(async () => {
    if (!(await handleNext(control, bot))) return Number.POSITIVE_INFINITY;
    answering.wake();
    attending.wake();
    return 0;
  });
  const shift = { bot: listener, tenure: { holder, sealedToken: row.sealedToken }, pollSeconds, retryMs, signal };
  const polling = repeat(pollerFor(control, shift, handling.wake));
  return {
    async stop(): Promise<void> {
      stopper.abort();
      const timer = setTimeout(() => cutOff.abort(), GRACE_MS);
      await Promise.all([answering, attending, waking, handling, polling].map(({ ended }) => ended));
      watch.end();
      clearTimeout(timer);
    },
  };
}

export function startTelegram(control: Control, pace: Pace = PACE): Running {
  const { prisma, log } = control;
  const holder = newId();
  const stopper = new AbortController();
  const watch = control.changes.watch(concernsBot, stopper.signal);
  let shift: Running | null = null;
  let sealedToken: string | undefined;

  /** Takes or renews the lease, unless this worker cannot read the token. */
  async function hold(row: TelegramBot): Promise<TelegramBot | undefined> {
    if (!openBot(control, row)) return undefined;
    const now = new Date();
    const [held] = await prisma.telegramBot.updateManyAndReturn({
      where: { OR: [{ holder }, { heldUntil: { lte: now } }] },
      data: { holder, heldUntil: new Date(now.getTime() + pace.leaseMs) },
    });
    if (held && row.heldUntil <= now) await announceBot(prisma);
    return held;
  }

  async function workWith(row: TelegramBot | undefined): Promise<void> {
    if (row?.sealedToken === sealedToken) return;
    await shift?.stop();
    sealedToken = row?.sealedToken;
    shift = row ? startShift(control, row, holder, pace) : null;
  }

  /** Returns how long to wait for news before looking again. */
  async function look(): Promise<number> {
    try {
      const row = await prisma.telegramBot.findFirst();
      await workWith(row ? await hold(row) : undefined);
      return row ? pace.leaseMs / 3 : NO_BOT_MS;
    } catch (error) {
      log.error(describeFault(error), 'The Telegram bot could not renew its lease, and will try again');
      await workWith(undefined);
      return pace.leaseMs / 3;
    }
  }

  async function release(): Promise<void> {
    const data = { holder: null, heldUntil: new Date() };
    if ((await prisma.telegramBot.updateMany({ where: { holder }, data })).count > 0) await announceBot(prisma);
  }

  async function run(): Promise<void> {
    while (!stopper.signal.aborted) await watch.next(await look());
    watch.end();
    await workWith(undefined);
    await release().catch((error: unknown) => log.warn(describeFault(error), 'The Telegram bot’s lease will run out'));
  }

  const running = run();
  return {
    stop(): Promise<void> {
      stopper.abort();
      return running;
    },
  };
}
