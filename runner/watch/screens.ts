/** Keeps one tmux server's screens current at little cost: one listing, then one capture of the panes that had output. */
import type { Pane } from '../host/pane.ts';
import type { Tmux } from '../host/tmux.ts';

/** `screen` is null for a pane that was not wanted, or could not be captured yet. */
export type Shown = { pane: Pane; screen: string | null };

type Kept = { screen: string; second: number; shape: string };

/** A change in any of these changes the screen without any output. */
const shapeOf = ({ serverPid, pid, width, height, dead }: Pane): string =>
  `${serverPid} ${pid} ${width} ${height} ${dead}`;

export class Screens {
  private kept = new Map<string, Kept>();

  constructor(private readonly tmux: Tmux) {}

  /** Null when the server gave no answer. A pane that `needsNew` passes over keeps the screen that it had. */
  async survey(isWanted: (pane: Pane) => boolean, needsNew: (pane: Pane) => boolean): Promise<Shown[] | null> {
    const panes = await this.tmux.survey();
    if (!panes) return null;
    const wanted = panes.filter(isWanted);
    const second = Math.floor(Date.now() / 1000);
    const fresh = await this.tmux.captureAll(wanted.filter((pane) => !this.isCurrent(pane) && needsNew(pane)));

    const before = this.kept;
    this.kept = new Map();
    for (const pane of wanted) {
      const screen = fresh.get(pane.id);
      const old = before.get(pane.id);
      if (screen !== undefined) this.kept.set(pane.id, { screen, second, shape: shapeOf(pane) });
      else if (old?.shape === shapeOf(pane)) this.kept.set(pane.id, old);
    }
    return panes.map((pane) => ({ pane, screen: this.kept.get(pane.id)?.screen ?? null }));
  }

  /** tmux counts output in whole seconds, so output in the second of the last capture may have come after it. */
  private isCurrent(pane: Pane): boolean {
    const kept = this.kept.get(pane.id);
    return kept !== undefined && pane.outputSecond < kept.second && kept.shape === shapeOf(pane);
  }
}
