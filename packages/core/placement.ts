/** Which of a project's runners gets a card. */

export type Berth = {
  connected: boolean;
  draining: boolean;
  /** The card could not start there: its agent is missing, untrusted or at a limit, or the checkout is gone. */
  hindered: boolean;
  roundsAtOnce: number;
  /** The cards that hold a place there, wait for one, or are on their way. */
  load: number;
};

/** A connected runner says what hinders it, and so comes before one that may be gone for days. */
const rankOf = ({ connected, hindered }: Berth): number => (connected ? 0 : 2) + (hindered ? 1 : 0);

/** Below 1 there is room. From 1 up it is the queue's length, measured by how fast that runner works it off. */
const fullnessOf = ({ load, roundsAtOnce }: Berth): number => load / roundsAtOnce;

/** The emptiest of those that can start it, and of equals the first. Null when all are drained. */
export function placeCard<T extends Berth>(berths: T[]): T | null {
  const open = berths.filter(({ draining }) => !draining);
  return open.toSorted((a, b) => rankOf(a) - rankOf(b) || fullnessOf(a) - fullnessOf(b))[0] ?? null;
}
