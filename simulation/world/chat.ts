/** A chat that a person reads, as the outbox's only carrier. */
import type { Carrier } from '../../packages/control/notify/carrier.ts';
import { chance } from './dice.ts';
import { planeLife } from './life.ts';
import { demand, trace } from './trace.ts';

export const chat = {
  isDown: false,
  takesEdits: false,
  killOdds: 0,
  /** The notifications that have come as a new message that asks for a person. */
  told: new Set<string>(),
  /** Those that have come as a new message that only says how they ended, and asks for nobody. */
  bygone: new Set<string>(),
  /** Those whose latest message says that they are over. */
  shownOver: new Set<string>(),
  /** The notifications of the message that was sent last, until the outbox is done with it. */
  unmarked: [] as string[],
  /** Those that may come once more, since the worker died between sending and marking. */
  excused: new Set<string>(),
};

export function resetChat(): void {
  Object.assign(chat, { isDown: false, unmarked: [] });
  for (const ids of [chat.told, chat.bygone, chat.shownOver, chat.excused]) ids.clear();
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
    const [ids, isOver] = [event?.notificationIds ?? [], event?.turn === 'settled'];
    for (const id of ids) chat.shownOver[isOver ? 'add' : 'delete'](id);
    if (replaces) return { result: 'carried', receipt: replaces };
    chat.unmarked = ids;
    for (const id of ids) {
      const isRepeat = chat.told.has(id) || (isOver && chat.bygone.has(id));
      demand(chat.excused.has(id) || !isRepeat, 'Promise 6: told twice, with no crash between sending and marking');
      // The repeat that a crash causes may find the trouble over. It is then told its second time only if it comes back.
      const isOnlyItsEnding = isOver && chat.told.has(id) && !chat.bygone.has(id);
      if (!isOnlyItsEnding) chat.excused.delete(id);
      (isOver ? chat.bygone : chat.told).add(id);
    }
    // The narrowest window of all would seldom be hit by luck alone.
    if (chance(chat.killOdds)) planeLife.killAfter(0);
    return { result: 'carried', receipt: postId };
  },
};

export const carrierOf = (): Carrier => carrier;
