/**
 * Lets many ordinary PostgreSQL clients share PGlite's one session.
 *
 * A client holds the session from the start of a transaction to its end, and is dropped if it sits idle in one.
 * Each has its own search path, prepared statements and LISTEN channels. Any other session state would be shared.
 */
import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import { createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { ClientState } from './client-state.ts';
import type { Session } from './session.ts';
import { decode, encode, errorResponse, int32, type Message, message, takeString } from './wire.ts';

export type Gateway = { close(): Promise<void> };
type Options = { session: Session; socketFolder: string; idleTransactionMs?: number };

export const SOCKET_NAME = '.s.PGSQL.5432';
const IDLE_TRANSACTION_MS = 10_000;
const PROTOCOL_MAJOR = 3;
const IDLE_TOO_LONG = errorResponse('FATAL', '25P03', 'terminating connection due to idle-in-transaction timeout');

const readyForQuery = (status: string): Message => message('Z', Buffer.from(status));
const WELCOME = [message('R', int32(0)), message('S', 'client_encoding', 'UTF8'), readyForQuery('I')];

export const gatewayUrl = (socketFolder: string): string =>
  `postgresql://postgres@localhost/postgres?host=${encodeURIComponent(socketFolder)}`;

class Client {
  readonly #state = new ClientState();
  readonly #socket: Socket;
  readonly #options: Options;
  readonly #broadcast: (notification: Message) => void;
  #unread: Buffer = Buffer.alloc(0);
  #batch: Message[] = [];
  /** Null until the client has introduced itself. */
  #searchPath: string | null = null;
  #endTurn: (() => void) | null = null;
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(socket: Socket, options: Options, broadcast: (notification: Message) => void) {
    this.#socket = socket;
    this.#options = options;
    this.#broadcast = broadcast;
  }

  async serve(): Promise<void> {
    try {
      for await (const chunk of this.#socket) await this.#read(chunk);
    } catch {
      // A reset or garbled connection ends like any other.
    }
    await this.#leave();
  }

  notify(notification: Message): void {
    const [channel] = takeString(notification.body.subarray(4));
    if (this.#state.channels.has(channel)) this.#send([notification]);
  }

  drop(): void {
    this.#socket.destroy();
  }

  #send(messages: Message[]): void {
    if (this.#socket.writable) this.#socket.write(encode(messages));
  }

  async #read(chunk: Buffer): Promise<void> {
    this.#unread = Buffer.concat([this.#unread, chunk]);
    const searchPath = this.#searchPath ?? this.#greet();
    if (searchPath === null) return;
    const { messages, rest } = decode(this.#unread);
    this.#unread = rest;
    for (const each of messages) {
      if (each.type === 'X') return this.drop();
      this.#batch.push(this.#state.translate(each));
      if (each.type === 'Q' || each.type === 'S') await this.#run(this.#batch.splice(0), searchPath);
    }
  }

  /** The first packet has no type letter. One that asks for encryption is told no, and the real one follows. */
  #greet(): string | null {
    if (this.#unread.length < 8 || this.#unread.length < this.#unread.readUInt32BE(0)) return null;
    const packet = this.#unread.subarray(0, this.#unread.readUInt32BE(0));
    this.#unread = this.#unread.subarray(packet.length);
    if (packet.readUInt16BE(4) !== PROTOCOL_MAJOR) {
      this.#socket.write('N');
      return null;
    }
    this.#searchPath = /search_path=([\w",$]+)/.exec(packet.toString())?.[1] ?? 'public';
    this.#send(WELCOME);
    return this.#searchPath;
  }

  async #run(batch: Message[], searchPath: string): Promise<void> {
    const { session, idleTransactionMs = IDLE_TRANSACTION_MS } = this.#options;
    clearTimeout(this.#idleTimer);
    this.#endTurn ??= await session.takeTurn();
    await session.setSearchPath(searchPath);
    const { messages, notifications, status } = await session.exchange(batch);
    for (const notification of notifications) this.#broadcast(notification);
    this.#send([...messages, readyForQuery(status)]);
    if (status === 'I') {
      this.#endTurn();
      this.#endTurn = null;
      return;
    }
    this.#idleTimer = setTimeout(() => {
      this.#send([IDLE_TOO_LONG]);
      this.drop();
    }, idleTransactionMs);
  }

  async #leave(): Promise<void> {
    const { session } = this.#options;
    clearTimeout(this.#idleTimer);
    if (this.#endTurn) await session.run('ROLLBACK').finally(this.#endTurn);
    const closings = [...this.#state.statements.values()].map((name) => message('C', Buffer.from('S'), name));
    if (closings.length > 0) await session.inTurn(() => session.exchange([...closings, message('S')]));
  }
}

/** The caller must own the folder: a socket that is already there is taken to be a dead one. */
export async function openGateway(options: Options): Promise<Gateway> {
  const clients = new Map<Client, Promise<unknown>>();
  const broadcast = (notification: Message): void => {
    for (const client of clients.keys()) client.notify(notification);
  };
  const server = createServer((socket) => {
    const client = new Client(socket, options, broadcast);
    const served = client.serve().finally(() => clients.delete(client));
    clients.set(client, served);
  });
  const path = join(options.socketFolder, SOCKET_NAME);
  await rm(path, { force: true });
  await once(server.listen(path), 'listening');
  return {
    async close(): Promise<void> {
      server.close();
      for (const client of clients.keys()) client.drop();
      await Promise.all(clients.values());
    },
  };
}
