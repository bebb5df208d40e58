/**
 * The second door to a round's pane: a person's own approvals and keystrokes. Only the link's handlers may import it, so
 * nothing that Steward does by itself can come by a hand, and the keys that take one are out of its reach.
 */
import type { Instant } from '@steward/core';
import type { Parts } from '../parts.ts';
import type { Look } from '../watch/observer.ts';
import { type NamedKey, pasteForPerson, pressForPerson, typeForPerson, whenKeysAreFree } from './keys.ts';
import type { Session } from './session.ts';

export type Refusal = { refusal: string };

class PersonsHand {
  private typedAt: Instant | null = null;

  constructor(
    readonly session: Session,
    readonly by: string,
  ) {}

  get hasControl(): boolean {
    return this.session.holder === this && this.session.isLive;
  }

  /** When they last typed or pasted. */
  get lastKeyAt(): Instant | null {
    return this.typedAt;
  }

  /** A fresh capture and reading. Null when tmux gave no answer, or the pane is gone. */
  async look(): Promise<Look | null> {
    const pane = await this.session.findPane();
    return pane && this.session.look(pane);
  }

  /** Takes the pane's lock, looks afresh, and presses one key if `stillWanted` agrees. Returns whether it did. */
  pressIf(key: NamedKey, stillWanted: (look: Look) => boolean): Promise<boolean> {
    return pressForPerson(this, key, stillWanted);
  }

  /** Returns whether the pane took them. */
  type(bytes: Uint8Array): Promise<boolean> {
    this.typedAt = Date.now();
    return typeForPerson(this, bytes);
  }

  paste(text: string): Promise<boolean> {
    this.typedAt = Date.now();
    return pasteForPerson(this, text);
  }

  /** Automatic actions wait from this moment, and one that has begun is let finish. False when another has control. */
  async takeControl(): Promise<boolean> {
    this.session.holder ??= this;
    await whenKeysAreFree(this.session);
    return this.hasControl;
  }

  release(): void {
    if (this.session.holder === this) this.session.holder = null;
  }
}

export type { PersonsHand };

/** A hand on a task's live round, started or adopted. A slot has no round, so it can have no hand on it. */
export function asPerson(parts: Parts, taskId: string, by: string): PersonsHand | Refusal {
  const session = parts.sessions.get(taskId);
  return session?.isLive ? new PersonsHand(session, by) : { refusal: 'This card has no session running.' };
}
