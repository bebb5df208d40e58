/** Every runner that is connected, whichever server holds its socket. */
import type { Crossing } from '../crossing/crossing.ts';
import type { Link } from './link.ts';

export const CONNECTED_AGAIN = 'This runner has connected again.';
export const REVOKED = 'This runner has been revoked.';

/** `connection` is the runner's count of them when it said hello on this one. */
type Held = { link: Link; connection: number };
export type HeldLinks = ReadonlyMap<string, Held>;

export class Links {
  readonly #held = new Map<string, Held>();
  /** The runners whose sockets this process holds, by id. */
  readonly held: HeldLinks = this.#held;
  /** Null without Redis, where one process is all there is. */
  crossing: Crossing | null = null;

  get size(): number {
    return this.keys().length;
  }

  keys(): string[] {
    return [...new Set([...this.held.keys(), ...(this.crossing?.runnerIds() ?? [])])];
  }

  has(runnerId: string): boolean {
    return this.get(runnerId) !== undefined;
  }

  get(runnerId: string): Link | undefined {
    return this.held.get(runnerId)?.link ?? this.crossing?.linkTo(runnerId);
  }

  /** Two sockets of one runner may have said hello at once. The earlier is closed, and false says that it was this one. */
  hold(runnerId: string, fresh: Held): boolean {
    const rival = this.held.get(runnerId);
    const isLatest = !rival || rival.connection < fresh.connection;
    if (isLatest) this.#held.set(runnerId, fresh);
    void (isLatest ? rival : fresh)?.link.close(CONNECTED_AGAIN);
    this.crossing?.sayHere();
    return isLatest;
  }

  /** False if that link was not the one held. */
  release(runnerId: string, link: Link): boolean {
    if (this.held.get(runnerId)?.link !== link) return false;
    this.#held.delete(runnerId);
    this.crossing?.sayHere();
    return true;
  }
}
