import { stat } from 'node:fs/promises';
import path from 'node:path';
import { billedModel, countTokens, type Instant, minutes } from '@steward/core';
import type { Environment, Reply } from '../agent.ts';
import { offsetSince } from '../file-search.ts';
import { followJsonLines, namesIn } from '../json-files.ts';
import { configFolderOf } from './config.ts';
import { type EventKind, recordEvent } from './events.ts';
import { SYNTHETIC_MODEL, type TranscriptRecord, transcriptRecord } from './formats.ts';

/** However many subagents a conversation has had, a routine look checks only this many: those that wrote last. */
const WATCHED_SUBAGENTS = 32;
/** How much of a conversation's end is read for its state, however late the counting of usage starts. */
const TAIL_BYTES = 256 * 1024;
/** No reply is still growing this long after it began. */
const REPLY_LIFE_MS = minutes(30);

/** The CLI names a project's folder after its path in a way of its own, so the file is looked for in all of them. */
async function findTranscript(configFolder: string, sessionId: string): Promise<string | undefined> {
  const projects = path.join(configFolder, 'projects');
  const files = (await namesIn(projects)).map((project) => path.join(projects, project, `${sessionId}.jsonl`));
  const sizes = await Promise.all(files.map(async (file) => (await stat(file).catch(() => null))?.size ?? 0));
  return files.find((_, index) => sizes[index]);
}

function replyIn({ type, message, timestamp }: TranscriptRecord): Reply | null {
  const { id, model, usage } = message ?? {};
  if (type !== 'assistant' || !id || !model || !usage || model === SYNTHETIC_MODEL) return null;
  const cacheWrite1h = usage.cache_creation?.ephemeral_1h_input_tokens ?? 0;
  const tokens = {
    input: usage.input_tokens ?? 0,
    output: usage.output_tokens ?? 0,
    cacheRead: usage.cache_read_input_tokens ?? 0,
    cacheWrite5m: Math.max(0, (usage.cache_creation_input_tokens ?? 0) - cacheWrite1h),
    cacheWrite1h,
  };
  return { id, at: Date.parse(timestamp), model: billedModel(model, tokens, usage.speed === 'fast'), tokens };
}

/** Follows the transcripts of one round's conversations and of their subagents. */
export class Transcripts {
  readonly #configFolder: string;
  readonly #conversations = new Map<string, { file: string; subagentFolder: string; catchUp(): Promise<void> }>();
  /** In the order in which they last wrote. */
  readonly #subagents = new Map<string, () => Promise<void>>();
  readonly #newest = new Map<EventKind, TranscriptRecord>();
  readonly #replies = new Map<string, Reply>();

  /** Replies before this are another subject's, or have been handed over for the last time. */
  #since: Instant;

  constructor(configFolder: string, since: Instant) {
    this.#since = since;
    this.#configFolder = configFolder;
  }

  /** The newest record of each kind of event, however long ago it was written. */
  get records(): TranscriptRecord[] {
    return [...this.#newest.values()];
  }

  fileOf(sessionId: string): string | undefined {
    return this.#conversations.get(sessionId)?.file;
  }

  /** Minutes that can no longer grow are returned this once more, and then forgotten. */
  takeReplies(): Reply[] {
    const all = [...this.#replies.values()];
    const replies = all.filter(({ at }) => at >= this.#since);
    const latest = all.reduce((time, { at }) => Math.max(time, at), 0);
    const settled = Math.min(latest, Date.now()) - REPLY_LIFE_MS;
    this.#since = Math.max(this.#since, settled - (settled % minutes(1)));
    for (const { id, at } of all) if (at < settled - minutes(1)) this.#replies.delete(id);
    return replies;
  }

  async catchUp(sessionIds: Iterable<string>, subagents: 'recent' | 'all'): Promise<void> {
    for (const sessionId of sessionIds) await this.#open(sessionId);
    for (const { catchUp, subagentFolder } of this.#conversations.values()) {
      await catchUp();
      for (const name of await namesIn(subagentFolder, { recursive: true })) {
        if (name.endsWith('.jsonl')) await this.#openSubagent(path.join(subagentFolder, name));
      }
    }
    const watched = [...this.#subagents.values()].slice(subagents === 'all' ? 0 : -WATCHED_SUBAGENTS);
    for (const catchUp of watched) await catchUp();
  }

  async #open(sessionId: string): Promise<void> {
    const file = !this.#conversations.has(sessionId) && (await findTranscript(this.#configFolder, sessionId));
    if (!file) return;
    this.#conversations.set(sessionId, {
      file,
      subagentFolder: path.join(path.dirname(file), sessionId, 'subagents'),
      catchUp: this.#follow(file, TAIL_BYTES, (value) => this.#note(value, false)),
    });
  }

  async #openSubagent(file: string): Promise<void> {
    if (this.#subagents.has(file)) return;
    const catchUp = this.#follow(file, 0, (value) => {
      this.#subagents.delete(file);
      this.#subagents.set(file, catchUp);
      this.#note(value, true);
    });
    this.#subagents.set(file, catchUp);
    await catchUp();
  }

  #follow(file: string, tailBytes: number, onValue: (value: unknown) => void): () => Promise<void> {
    return followJsonLines(file, onValue, () => offsetSince(file, this.#since, tailBytes));
  }

  #note(value: unknown, isSubagent: boolean): void {
    const { data: record } = transcriptRecord.safeParse(value);
    if (!record) return;
    record.isSidechain ||= isSubagent;
    const event = recordEvent(record);
    if (event && record.timestamp >= (this.#newest.get(event.kind)?.timestamp ?? '')) {
      this.#newest.delete(event.kind);
      this.#newest.set(event.kind, record);
    }
    const reply = replyIn(record);
    if (!reply) return;
    // Each content block repeats its message's usage, as far as it had got. The first block's time stands.
    const known = this.#replies.get(reply.id) ?? reply;
    if (countTokens(reply.tokens) >= countTokens(known.tokens))
      this.#replies.set(reply.id, { ...known, tokens: reply.tokens });
  }
}

export const transcriptOf = async (sessionId: string, env: Environment): Promise<string | null> =>
  (await findTranscript(configFolderOf(env), sessionId)) ?? null;

export async function canResume(sessionId: string, env: Environment): Promise<boolean> {
  const transcripts = new Transcripts(configFolderOf(env), Number.POSITIVE_INFINITY);
  await transcripts.catchUp([sessionId], 'recent');
  const signsOfPrompt: EventKind[] = ['prompted', 'moved', 'answered', 'failed'];
  return transcripts.records.some((record) => signsOfPrompt.some((kind) => kind === recordEvent(record)?.kind));
}
