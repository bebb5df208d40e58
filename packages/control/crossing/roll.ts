/**
 * Who else is running, and which runners they hold. Each says so at every beat, and Redis keeps none of it, so nothing
 * outlives a process by more than a few beats, and a Redis that was emptied has lost nothing.
 */
import type { Holding } from './messages.ts';

/** Counted in our own beats, so that a pause of this process is not taken for the others' silence. */
export const SILENT_BEATS = 5;

export class Roll {
  private readonly peers = new Map<string, { missed: number; connections: Map<string, number> }>();

  get size(): number {
    return this.peers.size;
  }

  /** Returns whether the peer was unknown. */
  note(peer: string, holdings: Holding[]): boolean {
    const isUnknown = !this.peers.has(peer);
    const connections = new Map(holdings.map(({ runnerId, connection }) => [runnerId, connection]));
    this.peers.set(peer, { missed: 0, connections });
    return isUnknown;
  }

  /** Returns the runners that it held. */
  strike(peer: string): string[] {
    const runnerIds = [...(this.peers.get(peer)?.connections.keys() ?? [])];
    this.peers.delete(peer);
    return runnerIds;
  }

  /** Returns the peers that have been silent for too long. */
  beat(): string[] {
    return [...this.peers].flatMap(([peer, seen]) => (++seen.missed > SILENT_BEATS ? [peer] : []));
  }

  /** Of two that claim a runner, it is the one that the runner dialled last. */
  holderOf(runnerId: string): string | undefined {
    let latest: { peer?: string; connection: number } = { connection: -1 };
    for (const [peer, { connections }] of this.peers) {
      const connection = connections.get(runnerId) ?? -1;
      if (connection > latest.connection) latest = { peer, connection };
    }
    return latest.peer;
  }

  runnerIds(): string[] {
    return [...this.peers.values()].flatMap(({ connections }) => [...connections.keys()]);
  }
}
