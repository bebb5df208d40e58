/** What waits for a bot, and the long poll that fetches it. */
import type { Update } from 'grammy/types';
import { BotApiError } from './telegram-html.ts';

export type PollRequest = { offset?: number; limit?: number; timeout?: number };

const RIVAL = 'Conflict: terminated by other getUpdates request; make sure that only one bot instance is running';
const WEBHOOK = "Conflict: can't use getUpdates method while webhook is active; use deleteWebhook to delete it first";

export class Updates {
  /** Not yet confirmed by an offset. */
  waiting: Update[] = [];
  /** Set it to have the ids start again elsewhere, as they do after a quiet week. */
  nextId = 700_000_001;
  /** How many polls another has cut short. */
  conflicts = 0;
  #webhook = false;
  #endPoll: ((error?: BotApiError) => void) | null = null;

  get isPolled(): boolean {
    return this.#endPoll !== null;
  }

  add(fields: object): Update {
    const update = { update_id: this.nextId++, ...fields };
    this.repeat(update);
    return update;
  }

  /** Offers an update once more, as if its confirmation had been lost. */
  repeat(update: Update): void {
    this.waiting.push(update);
    this.#endPoll?.();
  }

  setWebhook(on: boolean): void {
    this.#webhook = on;
    if (on) this.interrupt(new BotApiError(409, WEBHOOK));
  }

  interrupt(error: BotApiError): void {
    this.#endPoll?.(error);
  }

  async poll({ offset = 0, limit = 100, timeout = 0 }: PollRequest, hungUp: AbortSignal): Promise<Update[]> {
    if (this.#webhook) throw new BotApiError(409, WEBHOOK);
    if (this.isPolled) this.conflicts++;
    this.interrupt(new BotApiError(409, RIVAL));
    this.waiting = this.waiting.filter(({ update_id }) => update_id >= offset);
    if (this.waiting.length === 0 && timeout > 0) await this.#wait(timeout, hungUp);
    return this.waiting.slice(0, limit);
  }

  #wait(seconds: number, hungUp: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      const end = (error?: BotApiError): void => {
        clearTimeout(timer);
        if (this.#endPoll === end) this.#endPoll = null;
        if (error) reject(error);
        else resolve();
      };
      const timer = setTimeout(end, seconds * 1000);
      hungUp.addEventListener('abort', () => end());
      this.#endPoll = end;
    });
  }
}
