/** One viewer's control of a round's pane: taking it, typing in order, and letting go. */
import { type Instant, minutes } from '@steward/core';
import { type FromViewer, TERMINAL_LIMITS } from '@steward/protocol';
import type { PersonsHand } from '../rounds/hands.ts';

/** What may wait for a tmux that is slow to take it. */
const BACKLOG_CHARS = 2 * TERMINAL_LIMITS.pasteChars;

type Input = Extract<FromViewer, { text: string }>;

export class Control {
  /** False until an automatic action that had begun is over. */
  isGranted = false;
  private backlog: Input[] = [];
  private isSending = false;
  private readonly takenAt = Date.now();

  constructor(
    private readonly hand: PersonsHand,
    private readonly onDropped: () => void,
  ) {}

  async take(): Promise<boolean> {
    this.isGranted = await this.hand.takeControl();
    return this.isGranted;
  }

  release(): void {
    this.isGranted = false;
    this.backlog = [];
    this.hand.release();
  }

  isIdle(now: Instant): boolean {
    return now >= (this.hand.lastKeyAt ?? this.takenAt) + minutes(TERMINAL_LIMITS.idleMinutes);
  }

  async enter(input: Input): Promise<void> {
    if (!this.isGranted) return;
    if (this.backlog.reduce((chars, { text }) => chars + text.length + 1, input.text.length) > BACKLOG_CHARS)
      return this.onDropped();
    const last = this.backlog.at(-1);
    if (last && runTogether(last, input)) last.text += input.text;
    else this.backlog.push({ ...input });
    if (this.isSending) return;
    this.isSending = true;
    try {
      for (let next = this.backlog.shift(); next; next = this.backlog.shift()) await this.send(next);
    } finally {
      this.isSending = false;
    }
  }

  /** What was typed behind a key that was refused goes with it, since half of a line may mean something else. */
  private async send({ say, text }: Input): Promise<void> {
    if (await (say === 'paste' ? this.hand.paste(text) : this.hand.type(Buffer.from(text)))) return;
    this.backlog = [];
    this.onDropped();
  }
}

/** Letters may share a call to tmux. Enter or Esc may not: a program reads them differently in a burst. */
const runTogether = (...inputs: Input[]): boolean =>
  inputs.every(({ say, text }) => say === 'keys' && !/\p{Cc}/u.test(text));
