/** The control plane: the real ingest and outbox on a real database, killed between any two queries. */
import { DEFAULT_SETTINGS, type Settings } from '@steward/core';
import type { PrismaClient } from '@steward/db';
import { type Command, decodeJson, encodeJson, fromRunner, type ToRunner, toRunner } from '@steward/protocol';
import type { Control } from '../packages/control/control.ts';
import type { Journal } from '../packages/control/link/batches.ts';
import { appliedFrom, ingestSnapshot } from '../packages/control/link/ingest.ts';
import { openIntake } from '../packages/control/link/intake.ts';
import { attempt } from '../packages/control/notify/outbox/attempt.ts';
import { PACE } from '../packages/control/notify/outbox/pace.ts';
import { PROJECT, RUNNER } from './host.ts';
import { syncedSeq } from './promises.ts';
import { chat } from './world/chat.ts';
import { planeLife } from './world/life.ts';
import { demand, trace } from './world/trace.ts';
import { sockets, WebSocket } from './world/wire.ts';

export const CHANNEL = 'chat';

const CHECKOUT = { projectId: PROJECT, path: '/code/shop', remote: null, baseBranch: 'main' };

/** One cause is one notification across projects, so a seed must find nothing of the one before. */
const FRESH_ROWS = `
  DELETE FROM "Project"; DELETE FROM "Runner"; DELETE FROM "Notification";
  INSERT INTO "Project" (id, name, settings) VALUES ('${PROJECT}', '${PROJECT}', '{}');
  INSERT INTO "Runner" (id, name, "tokenHash") VALUES ('${RUNNER}', '${RUNNER}', '');
  INSERT INTO "Checkout" ("projectId", "runnerId", record)
    VALUES ('${PROJECT}', '${RUNNER}', '${JSON.stringify({ ...CHECKOUT, setup: [], copy: [], forge: null, hindrances: [] })}');
  INSERT INTO "Channel" (id, kind, "projectId", name, address, place)
    VALUES ('${CHANNEL}', 'telegram', '${PROJECT}', 'Chat', '{}', '')`;

const mortal = (prisma: PrismaClient): PrismaClient =>
  prisma.$extends({
    query: {
      $allOperations({ args, query }) {
        planeLife.spend();
        return query(args);
      },
    },
  }) as unknown as PrismaClient;

export class Plane {
  settings: Settings = { ...DEFAULT_SETTINGS, silenceMinutes: 2 };
  /** Those that no entry has answered. */
  readonly commands = new Map<string, Command>();
  /** The highest entry that was acknowledged since the last snapshot. */
  acknowledged = 0;
  snapshots = 0;
  private readonly prisma: PrismaClient;
  private readonly journals = new Map<WebSocket, Journal>();
  private connections = 0;
  /** Whether the outbox may have work: it is woken by every transaction, and sleeps once it finds none. */
  private isWoken = false;

  constructor(private readonly store: PrismaClient) {
    this.prisma = mortal(store);
    planeLife.begin();
  }

  async furnish(): Promise<void> {
    await this.store.$executeRawUnsafe(`DO $$ BEGIN ${FRESH_ROWS}; END $$`);
  }

  /** As after a restore: the runner must send a snapshot. */
  async forgetJournal(): Promise<void> {
    trace('journal forgotten');
    this.dropSockets();
    await this.store.runner.updateMany({ data: { journalId: null } });
  }

  /** Sends the settings and the unanswered commands. */
  reconcile(): void {
    for (const socket of this.journals.keys()) {
      send(socket, { type: 'settings', projects: [{ projectId: PROJECT, settings: this.settings }] });
      for (const command of this.commands.values()) send(socket, { type: 'command', command });
    }
  }

  async receive(socket: WebSocket, json: string): Promise<void> {
    await this.handle(socket, json).catch((error: unknown) => {
      const isReplaced = (this.journals.get(socket)?.connection ?? this.connections) < this.connections;
      demand(planeLife.isOver || isReplaced, `Ingest failed with no fault to excuse it: ${error}`);
      if (isReplaced) trace('late batch refused');
      socket.terminate();
      socket.up.length = 0;
    });
    if (!planeLife.isOver) return;
    trace('server killed');
    this.dropSockets();
    planeLife.begin();
  }

  /** One attempt of the outbox. Returns whether anything was waiting. */
  async deliver(): Promise<boolean> {
    this.isWoken &&= (await this.store.post.count({ where: { pending: true } })) > 0;
    if (!this.isWoken) return false;
    const failed = (fault: unknown): void =>
      demand(planeLife.isOver, `The outbox failed with no fault to excuse it: ${JSON.stringify(fault)}`);
    const log = { warn: () => {}, error: failed };
    const control = { prisma: this.prisma, origin: 'http://plane.invalid', log } as unknown as Control;
    await attempt({ control, pace: PACE, cutOff: new AbortController().signal }, CHANNEL).catch(failed);
    if (planeLife.isOver) {
      trace(chat.unmarked.length > 0 ? 'worker killed after sending' : 'worker killed');
      for (const id of chat.unmarked) chat.excused.add(id);
      planeLife.begin();
    }
    chat.unmarked = [];
    if (chat.isDown) {
      const { setbacks, problem } = await this.store.channel.findUniqueOrThrow({ where: { id: CHANNEL } });
      demand(setbacks < 2 || problem, 'Promise 9: a dead channel does not show');
    }
    return true;
  }

  private dropSockets(): void {
    for (const socket of sockets) {
      socket.terminate();
      socket.up.length = 0;
    }
  }

  private async handle(socket: WebSocket, json: string): Promise<void> {
    const { prisma } = this;
    const message = decodeJson(fromRunner, json);
    if (message.type === 'hello') {
      await prisma.runner.updateMany({ data: { connections: this.connections + 1 } });
      const journal = { runnerId: RUNNER, journalId: message.journalId, connection: ++this.connections };
      this.journals.set(socket, journal);
      socket.mayCarryContent = this.settings.shipContent;
      send(socket, { type: 'welcome', runnerId: RUNNER, applied: await appliedFrom(prisma, journal) });
      return this.reconcile();
    }
    const journal = this.journals.get(socket) as Journal;
    if (message.type !== 'entries' && message.type !== 'snapshot') return;
    this.isWoken = true;
    if (message.type === 'snapshot') {
      this.acknowledged = await ingestSnapshot(prisma, journal, message.snapshot);
      this.snapshots++;
      trace('snapshot applied', `up to ${this.acknowledged}`);
    } else {
      const applied = await openIntake(prisma)(journal, message.entries);
      trace('batch applied', `from ${message.entries[0]?.seq}, now at ${applied}`);
      demand(applied >= this.acknowledged, 'The database lost an entry that it had acknowledged');
      this.acknowledged = applied;
      for (const { seq, event } of message.entries) {
        if (seq <= applied && event.type === 'command_handled') this.commands.delete(event.commandId);
      }
    }
    demand(this.acknowledged <= syncedSeq(), 'An entry was acknowledged that a power cut could take from the runner');
    send(socket, { type: 'ack', applied: this.acknowledged });
  }
}

function send(socket: WebSocket, message: ToRunner): void {
  if (socket.readyState === WebSocket.OPEN) socket.down.push(encodeJson(toRunner, message));
}
