/**
 * The journal: numbered events in one append-only file, each synced before `append` returns.
 *
 * Its first line holds the state as of some entry; the lines after it are the entries since, and any earlier ones that
 * the control plane has yet to acknowledge. A torn last line is a write that never returned, and is dropped. Damage
 * anywhere else stops the runner, since starting afresh would refill every limit.
 */
import { randomUUID } from 'node:crypto';
import { closeSync, fdatasyncSync, fstatSync, ftruncateSync, openSync, truncateSync, writeFileSync } from 'node:fs';
import { decodeJson, encodeJson, type JournalEntry, journalEntry, type RunnerEvent } from '@steward/protocol';
import { z } from 'zod';
import { readIfPresent, replaceFile, syncFile } from '../host/files.ts';
import { RunnerProblem } from '../host/problem.ts';
import { JournalState, storedState } from './state.ts';

const COMPACT_AFTER_ENTRIES = 500;

const header = z.object({ version: z.literal(1), id: z.string(), seq: z.number().int(), state: storedState });

const linesOf = (entries: JournalEntry[]): string =>
  entries.map((entry) => `${encodeJson(journalEntry, entry)}\n`).join('');

export class Journal {
  readonly id: string;
  readonly state: JournalState;
  /** The number of the newest entry. */
  seq: number;
  onAppend: () => void = () => {};
  private entries: JournalEntry[] = [];
  /** The newest entry that the control plane can have been sent. */
  private mayBeSent: number;

  constructor(private readonly path: string) {
    const [first, ...rest] = this.readWholeLines();
    const stored = first === undefined ? null : this.parse(header, first, 1);
    this.id = stored?.id ?? randomUUID();
    this.seq = stored?.seq ?? 0;
    this.state = new JournalState(stored?.state);
    for (const [index, line] of rest.entries()) this.take(this.parse(journalEntry, line, index + 2));
    this.mayBeSent = this.seq;
    // A runner that was killed may have written entries and not synced them, and they are about to be reported.
    if (stored) syncFile(path);
    else this.rewrite([]);
  }

  /** Returns once the events are on disk. If it throws, none of them happened. */
  append(...events: RunnerEvent[]): void {
    if (events.length === 0) return;
    const at = Date.now();
    const entries = events.map((event, index) => ({ seq: this.seq + index + 1, at, event }));
    const lines = linesOf(entries);
    const file = openSync(this.path, 'a');
    const { size } = fstatSync(file);
    try {
      writeFileSync(file, lines);
      fdatasyncSync(file);
    } catch (error) {
      ftruncateSync(file, size);
      throw error;
    } finally {
      closeSync(file);
    }
    for (const entry of entries) this.take(entry);
    this.onAppend();
  }

  /** The entries after `seq`, or null when the journal cannot continue from there. */
  after(seq: number): JournalEntry[] | null {
    const beforeOldest = this.seq - this.entries.length;
    return seq < beforeOldest || seq > this.seq ? null : this.entries.slice(seq - beforeOldest);
  }

  /**
   * Where to go on from, for a control plane that has applied this much. Null if that is more than it can have been sent:
   * the file lost its end, as in a restore, and new entries have since taken numbers that were used.
   */
  resumeFrom(applied: number | null): number | null {
    if (applied === null || applied > this.mayBeSent) return null;
    this.mayBeSent = Number.POSITIVE_INFINITY;
    return applied;
  }

  acknowledge(seq: number): void {
    this.mayBeSent = Number.POSITIVE_INFINITY;
    const unacknowledged = this.after(seq);
    if (unacknowledged && this.entries.length - unacknowledged.length >= COMPACT_AFTER_ENTRIES) {
      this.rewrite(unacknowledged);
    }
  }

  private take(entry: JournalEntry): void {
    this.entries.push(entry);
    if (entry.seq <= this.seq) return;
    this.seq = entry.seq;
    this.state.apply(entry.event);
  }

  private rewrite(entries: JournalEntry[]): void {
    const first = encodeJson(header, { version: 1, id: this.id, seq: this.seq, state: this.state.toStored() });
    replaceFile(this.path, `${first}\n${linesOf(entries)}`);
    this.entries = entries;
  }

  private readWholeLines(): string[] {
    const content = readIfPresent(this.path);
    if (!content) return [];
    const wholeBytes = content.lastIndexOf('\n') + 1;
    // The first line is only ever written whole, so a file without one was damaged by something else.
    if (wholeBytes === 0) return [content.toString()];
    if (wholeBytes < content.length) truncateSync(this.path, wholeBytes);
    return content.toString('utf8', 0, wholeBytes - 1).split('\n');
  }

  private parse<S extends z.ZodType>(schema: S, line: string, number: number): z.output<S> {
    try {
      return decodeJson(schema, line);
    } catch {
      throw new RunnerProblem(
        `Line ${number} of ${this.path} is damaged, or from a newer Steward. Upgrade, or move the file away to start a new journal, which refills the limits of live rounds.`,
      );
    }
  }
}
