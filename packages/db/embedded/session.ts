/** PGlite's one session, which its users take in turns. */
import type { PGlite } from '@electric-sql/pglite';
import { decode, encode, errorField, errorResponse, type Message, message } from './wire.ts';

export type Reply = {
  messages: Message[];
  notifications: Message[];
  /** `I` is idle; anything else is inside a transaction. */
  status: string;
};

const READ_ONLY_TRANSACTION = '25006';
const DISK_FULL = '53100';

export class Session {
  readonly #db: PGlite;
  readonly #onBroken: (cause: string) => never;
  #lastTurn: Promise<void> = Promise.resolve();
  #searchPath: string | null = null;
  #writeRefusal: string | null = null;

  /** `onBroken` is called when PostgreSQL has aborted. PGlite would spin on the next query. */
  constructor(db: PGlite, onBroken: (cause: string) => never) {
    this.#db = db;
    this.#onBroken = onBroken;
  }

  /** Waits for the session, and returns the function that gives it up. */
  async takeTurn(): Promise<() => void> {
    const previous = this.#lastTurn;
    let release = (): void => {};
    this.#lastTurn = new Promise((resolve) => {
      release = resolve;
    });
    await previous;
    return release;
  }

  async inTurn<T>(work: () => Promise<T>): Promise<T> {
    const release = await this.takeTurn();
    return work().finally(release);
  }

  async exchange(batch: Message[]): Promise<Reply> {
    const chunks: Buffer[] = [];
    await this.#db.execProtocolRawStream(encode(batch), { onRawData: (chunk) => chunks.push(Buffer.from(chunk)) });
    const { messages } = decode(Buffer.concat(chunks));
    const ready = messages.findLast(({ type }) => type === 'Z');
    if (!ready) return this.#onBroken(firstError(messages) ?? 'PostgreSQL stopped answering');
    return {
      messages: messages.filter(({ type }) => type !== 'Z' && type !== 'A').map((each) => this.#explain(each)),
      notifications: messages.filter(({ type }) => type === 'A'),
      status: ready.body.toString(),
    };
  }

  /** Runs SQL of the gateway's own, and returns the first value of its first row, if any. */
  async run(sql: string): Promise<string | undefined> {
    const { messages } = await this.exchange([message('Q', sql)]);
    const failure = firstError(messages);
    if (failure) throw new Error(failure);
    const row = messages.find(({ type }) => type === 'D')?.body;
    return row?.toString('utf8', 6, 6 + row.readInt32BE(2));
  }

  async setSearchPath(searchPath: string): Promise<void> {
    if (searchPath === this.#searchPath) return;
    await this.run(`SET search_path TO ${searchPath}`);
    this.#searchPath = searchPath;
  }

  /** Every write fails with this reason until it is set to null. Reads go on. */
  async refuseWrites(reason: string | null): Promise<void> {
    await this.run(`SET default_transaction_read_only = ${reason !== null}`);
    this.#writeRefusal = reason;
  }

  #explain(reply: Message): Message {
    if (!this.#writeRefusal || reply.type !== 'E' || errorField(reply, 'C') !== READ_ONLY_TRANSACTION) return reply;
    return errorResponse('ERROR', DISK_FULL, this.#writeRefusal);
  }
}

function firstError(messages: Message[]): string | undefined {
  const error = messages.find(({ type }) => type === 'E');
  return error && errorField(error, 'M');
}
