/** One stream. It remembers what its browser shows, and sends the difference once the last screen has been seen. */
import type { Instant } from '@steward/core';
import type { FromViewer, TerminalStatus, ToViewer } from '@steward/protocol';
import { Control } from './control.ts';
import type { Frame } from './film.ts';
import { changedRows } from './rows.ts';
import type { Subject } from './subject.ts';

export class Viewer {
  private frame: Frame | null = null;
  private shown = { size: '', facts: '', status: '', rows: [] as string[], nextRow: 0 };
  private awaitsSeen = false;
  private control: Control | null = null;

  constructor(
    readonly projectId: string,
    readonly subject: Subject,
    private readonly send: (message: ToViewer) => void,
  ) {}

  /** Null while there is no pane to film. */
  show(frame: Frame | null): void {
    this.frame = frame;
    this.sendStatus();
    this.sendScreen();
  }

  async hear(message: FromViewer): Promise<void> {
    if ('text' in message) return this.control?.enter(message);
    if (message.say === 'take') return this.take();
    if (message.say === 'release') return this.release();
    this.awaitsSeen = false;
    this.sendScreen();
  }

  releaseIfIdle(now: Instant): void {
    if (!this.control?.isIdle(now)) return;
    this.send({ say: 'notice', about: 'idle' });
    this.release();
  }

  release(): void {
    this.control?.release();
    this.control = null;
  }

  sendStatus(): void {
    const isYours = this.control?.isGranted === true;
    const status: TerminalStatus = {
      ...{ say: 'status', pane: this.frame?.pane ?? 'waiting', isYours, mayControl: this.subject.reach !== null },
      holder: this.control && !isYours ? null : this.subject.holder(),
    };
    const json = JSON.stringify(status);
    if (json === this.shown.status) return;
    this.shown.status = json;
    this.send(status);
  }

  private async take(): Promise<void> {
    const hand = this.control ? null : this.subject.reach?.();
    if (!hand) return;
    const control = new Control(hand, () => this.send({ say: 'notice', about: 'not_typed' }));
    this.control = control;
    if (!(await control.take()) && this.control === control) this.release();
  }

  private sendScreen(): void {
    if (this.awaitsSeen || !this.frame) return;
    const { rows: all, pane: _pane, ...facts } = this.frame;
    const size = `${facts.columns} ${facts.height}`;
    if (size !== this.shown.size) Object.assign(this.shown, { size, rows: [] });
    const rows = changedRows(this.shown.rows, all, this.shown.nextRow);
    if (rows.length === 0 && JSON.stringify(facts) === this.shown.facts) return;
    this.shown.facts = JSON.stringify(facts);
    for (const [at, row] of rows) {
      this.shown.rows[at] = row;
      this.shown.nextRow = at + 1;
    }
    this.awaitsSeen = true;
    this.send({ say: 'screen', ...facts, rows });
  }
}
