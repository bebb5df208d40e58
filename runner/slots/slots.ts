/** Every slot on this host. An adopted one is handed to its round, which alone can type into it. */
import { hours, type Instant, type Round, resolve, type Slot, seconds } from '@steward/core';
import type { Suggestion } from '@steward/protocol';
import type { Pane } from '../host/pane.ts';
import { allProcesses } from '../host/processes.ts';
import type { Parts } from '../parts.ts';
import type { Adopted } from '../rounds/session.ts';
import { isTyping } from '../watch/observer.ts';
import { slotIdOf } from './discovery.ts';
import { type AdoptedRounds, SlotServer } from './server.ts';
import { findSockets } from './sockets.ts';
import { aboutSlot, type WatchedSlot } from './watched-slot.ts';

/** Nothing that a person does ends a dead slot's incident, so time does, once a digest has had it. */
const DEATH_SHOWN_MS = hours(24);
const LOOK_FOR_LOST_MS = seconds(10);

export class Slots {
  private readonly bySocket = new Map<string, { server: SlotServer; stamp: string }>();
  /** Adopted slots that a person ended, as far as can be told without hooks. */
  private readonly exited = new Set<string>();
  private isFirstLook = true;
  private lookedForLostAt: Instant = 0;

  constructor(
    private readonly parts: () => Parts,
    private readonly secret: string,
  ) {}

  /** The servers to step now. */
  servers(rounds: AdoptedRounds): SlotServer[] {
    const sockets = findSockets(this.parts().env);
    for (const [socket, stamp] of sockets) {
      const known = this.bySocket.get(socket);
      const server = known?.server ?? this.open(socket, rounds);
      if (known?.stamp !== stamp) server.isRunning = true;
      this.bySocket.set(socket, { server, stamp });
    }
    for (const [socket, { server }] of this.bySocket)
      if (!sockets.has(socket) && !server.isRunning) this.bySocket.delete(socket);
    this.isFirstLook = false;
    return this.running;
  }

  find(slotId: string): WatchedSlot | undefined {
    return this.running.flatMap(({ slots }) => slots).find(({ slot }) => slot.id === slotId);
  }

  /** Only a round that names the slot can have it. */
  handOver({ slotId }: Round): Adopted | null {
    const watched = slotId === null ? undefined : this.find(slotId);
    const server = watched && this.bySocket.get(watched.slot.socket)?.server;
    return watched && server
      ? { tmux: server.tmux, paneId: watched.slot.paneId, process: watched.process, env: watched.env }
      : null;
  }

  fateOf(slotId: string): 'alive' | 'exited' | 'died' {
    if (this.parts().journal.state.slots.get(slotId)?.endedAt === null) return 'alive';
    return this.exited.has(slotId) ? 'exited' : 'died';
  }

  /** The repositories that are no project yet and have agents at work, busiest first. */
  suggestions(): Suggestion[] {
    const counts = new Map<string, number>();
    for (const { repository, watched } of this.running.flatMap(({ residents }) => [...residents.values()])) {
      if (repository && !watched) counts.set(repository, (counts.get(repository) ?? 0) + 1);
    }
    return [...counts].map(([path, sessions]) => ({ path, sessions })).sort((a, b) => b.sessions - a.sessions);
  }

  /** Ends the slots that ended while the runner was away, and lets old deaths go. */
  async tidy(): Promise<void> {
    const { journal, incidents, settings, env } = this.parts();
    const now = Date.now();
    if (now - this.lookedForLostAt < LOOK_FOR_LOST_MS) return;
    this.lookedForLostAt = now;

    for (const slot of journal.state.slots.values()) {
      if (slot.endedAt === null) continue;
      if (!settings.of(slot.projectId).enabled) incidents.record(aboutSlot(slot), resolve('switched_off'));
      else if (now > slot.endedAt + DEATH_SHOWN_MS) incidents.record(aboutSlot(slot), resolve('session_over'));
    }
    const watched = new Set(this.running.flatMap(({ slots }) => slots.map(({ slot }) => slot.id)));
    const unseen = [...journal.state.slots.values()].filter(({ id, endedAt }) => endedAt === null && !watched.has(id));
    if (unseen.length === 0) return;
    const alive = new Set((await allProcesses(env)).map((process) => slotIdOf(this.secret, process)));
    for (const slot of unseen.filter((one) => !alive.has(one.id) && journal.state.slots.get(one.id) === one)) {
      incidents.record(aboutSlot(slot), resolve('session_over'));
      const ended: Slot = { ...slot, state: 'session_ended', changedAt: now, endedAt: now };
      journal.append({ type: 'slot', slot: ended });
    }
  }

  close(): void {
    for (const watched of this.running.flatMap(({ slots }) => slots)) watched.close();
  }

  private get running(): SlotServer[] {
    return [...this.bySocket.values()].map(({ server }) => server).filter(({ isRunning }) => isRunning);
  }

  private open(socket: string, rounds: AdoptedRounds): SlotServer {
    const onEnded = ({ slot, pane: lastSeen }: WatchedSlot, pane: Pane | null): void => {
      if (!slot.taskId) return;
      const typing = isTyping(pane ?? lastSeen) || this.parts().sessions.get(slot.taskId)?.holderIsTyping;
      if (pane?.exitCode === 0 || typing) this.exited.add(slot.id);
    };
    return new SlotServer(this.parts(), socket, this.secret, this.isFirstLook, rounds, onEnded);
  }
}
