/** A chat that a person reads, as the outbox's only carrier. */
import type { Carrier } from '../../packages/control/notify/carrier.ts';
import { chance } from './dice.ts';
import { planeLife } from './life.ts';
import { demand, trace } from './trace.ts';

export const chat = {
  isDown: false,
  takesEdits: false,
  killOdds: 0,
  /** How often each notification has come as a new message. */
  heard: new Map<string, number>(),
  /** The notifications of the message that was sent last, until the outbox is done with it. */
  unmarked: [] as string[],
  /** Those that may come once more, since the worker died between sending and marking. */
  excused: new Set<string>(),
};

export function resetChat(): void {
  Object.assign(chat, { isDown: false, heard: new Map(), unmarked: [], excused: new Set() });
}

const carrier: Carrier = {
  gapMs: () => 1000,
  // An edit is most of what a night would cost, and little of what it can prove.
  followUpMs: () => (chat.takesEdits ? 0 : null),
  async carry(_control, _channel, { postId, replaces, event }) {
    planeLife.spend();
    if (chat.isDown) {
      trace('chat refused');
      return { result: 'failed', problem: 'The chat is down.' };
    }
    trace(replaces ? 'message edited' : 'person told', event?.turn);
    if (replaces) return { result: 'carried', receipt: replaces };
    chat.unmarked = event?.notificationIds ?? [];
    for (const id of chat.unmarked) {
      const before = chat.heard.get(id) ?? 0;
      demand(
        chat.excused.delete(id) || before === 0,
        'Promise 6: told twice, with no crash between sending and marking',
      );
      chat.heard.set(id, before + 1);
    }
    // The narrowest window of all would seldom be hit by luck alone.
    if (chance(chat.killOdds)) planeLife.killAfter(0);
    return { result: 'carried', receipt: postId };
  },
};

export const carrierOf = (): Carrier => carrier;
