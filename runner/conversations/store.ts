/** Each conversation is one file, which is written before anything is done about what it says. */
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { agentName, commit, encodeJson, id, instant, model } from '@steward/protocol';
import { z } from 'zod';
import { replaceFile } from '../host/files.ts';
import { readStored } from '../host/stored.ts';

const input = z.object({
  id,
  /** What its sender knows it by. Null for a task's result. */
  ref: z.string().nullable(),
  by: z.string(),
  text: z.string(),
});
export type Input = z.output<typeof input>;

const turn = z.object({
  id,
  startedAt: instant,
  inputs: z.array(input),
  /** The world's commit that its folder was made from. */
  base: commit.nullable(),
  attempts: z.number(),
  /** A provider in which a tool may have run keeps the turn. */
  boundTo: agentName.nullable(),
  /** Once the agent is done. `edits` is absent until its folder has been looked at. */
  ended: z
    .object({ as: z.enum(['answered', 'failed', 'cancelled']), text: z.string(), edits: commit.nullish() })
    .nullable(),
});
export type TurnRecord = z.output<typeof turn>;

const schema = z.object({
  version: z.literal(1),
  id,
  /** A person's choices. */
  agent: agentName.nullable(),
  model: model.nullable(),
  sessions: z.partialRecord(agentName, id),
  /** The projects in which those who last spoke may file tasks. */
  operates: z.array(id),
  heard: z.array(id),
  /** The last result that it was given of each task. */
  told: z.record(id, z.string()),
  waiting: z.array(input),
  turn: turn.nullable(),
  /** Replies that have yet to be handed on. */
  replies: z.array(z.object({ id, at: instant, answers: z.array(z.string()), text: z.string() })),
});
export type Conversation = z.output<typeof schema>;
export type Reply = Conversation['replies'][number];

export class ConversationStore {
  private readonly known = new Map<string, Conversation>();

  constructor(private readonly folder: string) {
    for (const name of existsSync(folder) ? readdirSync(folder).filter((each) => each.endsWith('.json')) : []) {
      const stored = readStored(join(folder, name), schema);
      if (stored) this.known.set(stored.id, stored);
    }
  }

  all(): Conversation[] {
    return [...this.known.values()];
  }

  has(id: string): boolean {
    return this.known.has(id);
  }

  get(id: string): Conversation {
    const blank = {
      agent: null,
      model: null,
      sessions: {},
      operates: [],
      heard: [],
      told: {},
      waiting: [],
      turn: null,
      replies: [],
    };
    return this.known.get(id) ?? { version: 1, id, ...blank };
  }

  change(id: string, fields: (conversation: Conversation) => Partial<Conversation>): Conversation {
    const before = this.get(id);
    const changed = { ...before, ...fields(before) };
    replaceFile(join(this.folder, `${id}.json`), encodeJson(schema, changed));
    this.known.set(id, changed);
    return changed;
  }

  changeTurn(id: string, fields: Partial<TurnRecord>): void {
    this.change(id, ({ turn }) => ({ turn: turn && { ...turn, ...fields } }));
  }
}
