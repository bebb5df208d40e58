/** Reads what a headless job prints, in bounded memory. It does no I/O, and keeps no clock. */
import type { AgentName, Instant, RunFailure, Tokens } from '@steward/core';
import { MAX_LINE_BYTES, parseJson } from '../json-files.ts';
import { type News, newsIn } from './records.ts';
import { troubleInLine } from './troubles.ts';

export type Stream = 'stdout' | 'stderr';
/** A conversation that the output named, with the totals that it gave for it, if any yet. */
export type Mention = { agent: AgentName; sessionId: string; totals: [model: string, tokens: Tokens][] };

const NEWLINE = 10;
const TEXT_BYTES = 1000;
/** A CLI's error is its last line. A script around it may add a few of its own. */
const LAST_LINES = 8;
const CODEX_HEADING = /^OpenAI Codex v\d/;
const CODEX_SESSION = /^session id: ([\w-]{1,100})$/;
const CODEX_RETRY = /^(?:ERROR: )?Reconnecting\.\.\./;
// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour begins with ESC
const COLOURS = /\u001b\[[\d;]*m/g;

type Unfinished = { pieces: Buffer[]; bytes: number };

export class OutputReader {
  activeAt: Instant | null = null;
  private recorded: RunFailure | null = null;
  private sessionId: string | undefined;
  private lastLines: { text: string; at: Instant }[] = [];
  private readonly unfinished: Record<Stream, Unfinished> = {
    stdout: { pieces: [], bytes: 0 },
    stderr: { pieces: [], bytes: 0 },
  };

  constructor(
    /** Whose output it is, as far as is known. */
    public agent: AgentName | null,
    private readonly timeZone: string,
    private readonly onMention: (mention: Mention) => void,
  ) {}

  /** The failure that nothing good has followed. */
  get failure(): RunFailure | null {
    if (this.recorded) return this.recorded;
    for (const { text, at } of this.lastLines.toReversed()) {
      const trouble = troubleInLine(text, this.agent, { now: at, timeZone: this.timeZone });
      if (trouble) return { trouble, at, certain: false };
    }
    return null;
  }

  take(stream: Stream, chunk: Buffer, now: Instant): void {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      this.add(stream, chunk.subarray(start, end));
      this.finishLine(stream, now);
      start = end + 1;
    }
    if (start === chunk.length) return;
    this.add(stream, chunk.subarray(start));
    this.activeAt = now;
  }

  /** The last line need not end with a newline. */
  end(now: Instant): void {
    this.finishLine('stdout', now);
    this.finishLine('stderr', now);
  }

  /** The model has answered, by some other evidence than the output. */
  noticeAnswer(at: Instant): void {
    if (this.recorded && at > this.recorded.at) this.recorded = null;
  }

  private add(stream: Stream, piece: Buffer): void {
    const line = this.unfinished[stream];
    if (line.bytes > MAX_LINE_BYTES) return;
    line.bytes += piece.length;
    line.pieces.push(piece);
  }

  private finishLine(stream: Stream, now: Instant): void {
    const { pieces, bytes } = this.unfinished[stream];
    this.unfinished[stream] = { pieces: [], bytes: 0 };
    if (bytes === 0) return;
    const line = pieces.length === 1 && pieces[0] ? pieces[0] : Buffer.concat(pieces);
    const head = line.toString('utf8', 0, TEXT_BYTES);
    const mayBeRecord = /^\[?\{"/.test(head) && line.includes('"type"');
    const values = mayBeRecord ? [parseJson(line.toString())].flat() : [];
    const news = values.flatMap((value) => newsIn(value, { now, timeZone: this.timeZone }) ?? []);
    for (const one of news) this.hear(one, now);
    const isRetry = news.length > 0 ? news.every((one) => one.isRetry) : this.hearText(head, now);
    if (!isRetry) this.activeAt = now;
  }

  private hear({ agent, sessionId, trouble, totals }: News, now: Instant): void {
    this.agent = agent;
    const isNew = sessionId !== undefined && sessionId !== this.sessionId;
    this.sessionId = sessionId ?? this.sessionId;
    if (this.sessionId && (isNew || totals)) this.onMention({ agent, sessionId: this.sessionId, totals: totals ?? [] });
    if (trouble === undefined) return;
    this.recorded = trouble && { trouble, at: now, certain: true };
    this.lastLines = [];
  }

  /** Answers whether the line only says that the CLI is trying again, which it can do for ever. */
  private hearText(line: string, now: Instant): boolean {
    const text = line.replace(COLOURS, '').trimEnd();
    if (CODEX_HEADING.test(text)) this.agent = 'codex';
    if (this.agent === 'codex') {
      if (CODEX_RETRY.test(text)) return true;
      const sessionId = CODEX_SESSION.exec(text)?.[1];
      if (sessionId) this.hear({ agent: 'codex', sessionId, trouble: null }, now);
    }
    if (text !== '' && this.lastLines.push({ text, at: now }) > LAST_LINES) this.lastLines.shift();
    return false;
  }
}
