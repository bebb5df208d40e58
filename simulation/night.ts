/**
 * One seed: a night of trouble, then a morning in which everything heals. Each seed draws its own few kinds of trouble
 * and of fault, since a night with a little of everything reaches no limit.
 */
import { minutes, seconds } from '@steward/core';
import type { PrismaClient } from '@steward/db';
import { Host, PROJECT } from './host.ts';
import { checkMorning } from './morning.ts';
import { Plane } from './plane.ts';
import { stopped } from './promises.ts';
import { chat, resetChat } from './world/chat.ts';
import { abandonTimers, clock, now, pass, resetClock, settle } from './world/clock.ts';
import { chance, pick, randomInt, seedDice } from './world/dice.ts';
import { disk, freeDisk, resetDisk } from './world/disk.ts';
import { resetGit } from './world/git.ts';
import { planeLife, runnerLife } from './world/life.ts';
import { AgentSession, type Move, SCREENS, sessions } from './world/sessions.ts';
import { demand, record, resetTrace, trace } from './world/trace.ts';
import { openSockets, sockets } from './world/wire.ts';

const STEPS = 70;
const STEP_MS = [300, seconds(1), seconds(3), seconds(10), seconds(10), seconds(10)];
const JUMP_MS = [seconds(20), minutes(3), minutes(60)];
/** Longer than the gap between nudges and then silence. */
const MORNING_STEPS = 40;
const RECONNECTED_BY_STEP = 8;
const LONGEST_REDIAL_MS = seconds(10);
const LONGEST_REST_MS = minutes(5);
const MOVES: Move[] = [...(Object.keys(SCREENS) as Move[]), 'exit', 'die', 'die', 'die', 'error', 'error', 'error'];

export type Outcome = typeof record;

const FAULTS: Record<string, (plane: Plane) => unknown> = {
  'runner doomed': () => runnerLife.killAfter(randomInt(12)),
  'control plane doomed': () => planeLife.killAfter(randomInt(20)),
  'clock set forward': () => Object.assign(clock, { skewMs: clock.skewMs + pick(JUMP_MS) }),
  'clock set back': () => {
    clock.skewMs -= pick(JUMP_MS);
    if (chance(0.5)) pick([...sessions.values()]).make('question');
  },
  'disk nearly full': () => Object.assign(disk, { writesLeft: randomInt(5) }),
  'chat went down': () => Object.assign(chat, { isDown: true }),
  'socket cut': () => sockets.at(-1)?.terminate(),
  'database restored': (plane) => plane.forgetJournal(),
  'content switched': (plane) => {
    plane.settings = { ...plane.settings, shipContent: !plane.settings.shipContent };
    plane.reconcile();
  },
  'person pressed Stop': (plane) => {
    const taskId = pick([...sessions.keys()]);
    const command = { id: `stop-${taskId}`, seq: 1, projectId: PROJECT, taskId, by: 'Owner', expiresAt: null };
    plane.commands.set(command.id, { ...command, order: { verb: 'stop' } });
    plane.reconcile();
  },
};

class Night {
  private readonly host = new Host();
  private readonly plane: Plane;

  constructor(private readonly prisma: PrismaClient) {
    this.plane = new Plane(prisma);
  }

  async live(): Promise<void> {
    await this.evening();
    const faults = Object.entries(FAULTS).filter(() => chance(0.4));
    const [messageFaultOdds, moveOdds] = [pick([0, 0.1, 0.25]), pick([0.05, 0.1, 0.15])];
    Object.assign(chat, { killOdds: pick([0, 0.4]), takesEdits: chance(0.3) });
    disk.fillOdds = pick([0, 0.7]);
    for (let step = 0; step < STEPS && !record.broken; step++) {
      await pass(pick(STEP_MS));
      if (chance(moveOdds)) pick([...sessions.values()]).goOn();
      if (faults.length > 0 && chance(0.1)) {
        const [name, strike] = pick(faults);
        trace(name);
        await strike(this.plane);
      }
      await this.tendHost(0.4);
      if (chance(0.1)) await this.carryMessages(messageFaultOdds, 1 + randomInt(4));
      if (chance(0.06)) await this.plane.deliver();
      if (disk.isFull && chance(0.15)) freeDisk();
      if (chance(0.03)) chat.isDown = false;
    }
    if (!record.broken) await this.morning();
  }

  private async evening(): Promise<void> {
    const { host, plane } = this;
    plane.settings.shipContent = chance(0.5);
    await plane.furnish();
    await this.tendHost(1);
    await this.carryMessages(0, 3);
    for (const id of pick([['login'], ['login'], ['login', 'tax']])) {
      const habits = Array.from({ length: 1 + randomInt(3) }, () => pick(MOVES));
      sessions.set(id, new AgentSession(id, habits));
      await host.admit(id);
    }
  }

  private async morning(): Promise<void> {
    const { host, plane } = this;
    trace('everything healed');
    await this.tendHost(0);
    disk.fillOdds = 0;
    freeDisk();
    Object.assign(chat, { isDown: false, killOdds: 0 });
    for (const life of [runnerLife, planeLife]) life.spare();
    clock.skewMs += clock.latest - now() + Math.max(...JUMP_MS);
    for (let step = 0; step < MORNING_STEPS; step++) {
      await pass(seconds(10));
      await this.tendHost(1);
      // By now a socket that lost a message has been given up, and another has been dialled.
      if (step === RECONNECTED_BY_STEP) await this.carryMessages(0, 50);
    }
    await this.carryMessages(0, 50);
    // A dead socket's late hello takes the place of the live one, which learns of that only from its next batch.
    if (sockets.at(-1)?.isClosed) {
      await pass(LONGEST_REDIAL_MS);
      await this.tendHost(1);
      await this.carryMessages(0, 50);
    }
    for (let attempts = 0; !record.broken && (await plane.deliver()); attempts++) {
      demand(attempts < 50, 'Promise 6: the outbox never empties');
      clock.skewMs += LONGEST_REST_MS;
    }
    demand(host.parts, 'The runner does not start');
    if (host.parts) await checkMorning(this.prisma, host.parts, host.incidents, plane);
  }

  private async tendHost(restartOdds: number): Promise<void> {
    const { host } = this;
    if (host.parts && !runnerLife.isOver) await host.tick();
    if (host.parts && runnerLife.isOver) await host.bury(chance(0.4));
    if (!host.parts && chance(restartOdds)) await host.start();
    openSockets();
  }

  /** Each turn moves one message each way on every socket. A closed one's may come late, after its successor's. */
  private async carryMessages(faultOdds: number, turns: number): Promise<void> {
    for (let turn = 0; turn < turns && !record.broken; turn++) {
      const busy = sockets.filter(({ isClosed, up, down }) => up.length > 0 || (!isClosed && down.length > 0));
      if (busy.length === 0) return;
      for (const socket of busy) {
        const isLate = socket.isClosed && faultOdds > 0 && chance(0.85);
        const sent = isLate ? undefined : socket.take(socket.up, faultOdds);
        if (sent) await this.plane.receive(socket, sent);
        for (let left = socket.down.length; left > 0 && !socket.isClosed && !runnerLife.isOver; left--) {
          const answer = socket.take(socket.down, faultOdds);
          if (this.host.parts) this.host.look(this.host.parts.journal);
          if (answer) socket.hear(answer);
          await settle();
        }
      }
    }
  }
}

/** The same seed gives the same trace. One seed at a time may use a database, which it empties first. */
export async function simulate(prisma: PrismaClient, seed: number): Promise<Outcome> {
  seedDice(seed);
  for (const reset of [resetClock, resetTrace, resetDisk, resetGit, resetChat]) reset();
  stopped.clear();
  sessions.clear();
  sockets.length = 0;
  await new Night(prisma).live();
  runnerLife.isOver = true;
  await abandonTimers();
  return { ...record };
}
