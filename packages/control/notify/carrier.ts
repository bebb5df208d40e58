/** What a kind of channel must do. The outbox decides what is sent and when, and keeps count; a carrier only carries. */
import type { Channel } from '@steward/db';
import type { Control } from '../control.ts';
import type { Message } from './message.ts';

/**
 * What a parcel is to its post: a fixed message, or a notification that is told, gains a session, changes, ends, or is
 * back after its ending was told.
 */
export type Turn = 'message' | 'opened' | 'grew' | 'changed' | 'settled' | 'returned';

export type Parcel = {
  /** The post's id: the same on every attempt, and what a button or a reply names. */
  postId: string;
  message: Message;
  /** The receipt of the message that this one takes the place of, without a sound. Null for a new one. */
  replaces: string | null;
  /** For a carrier that cannot edit. `id` is the same on every attempt to say this, and on no other. */
  event?: { id: string; turn: Turn; notificationIds: string[] };
};

/** `problem` is one sentence for a person, with the next step, and holds no secret. */
export type Outcome =
  /** `receipt` is the carrier's own name for the message. */
  | { result: 'carried'; receipt: string }
  /** Nothing is wrong, but the service wants a pause. */
  | { result: 'wait'; forMs: number }
  /** It may work later by itself. */
  | { result: 'failed'; problem: string }
  /** It will not work until a person does something. */
  | { result: 'broken'; problem: string }
  /** The channel works, and will never take this message. */
  | { result: 'refused'; problem: string };

export type Carrier = {
  /** The shortest time between two messages to this channel. */
  gapMs(channel: Channel): number;
  /** For a carrier that cannot edit: how long after a post's last message it says this turn. Null if it never does. */
  followUpMs?(channel: Channel, turn: Turn): number | null;
  /** Never rejects. */
  carry(control: Control, channel: Channel, parcel: Parcel, signal: AbortSignal): Promise<Outcome>;
};
