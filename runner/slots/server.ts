/** The slots in one of the user's tmux servers: finding them, handing each its screen, and noticing their end. */
import { excerpt, type Instant, LIMITS, liveRound, resolve, type Slot, seconds } from '@steward/core';
import type { Pane } from '../host/pane.ts';
import { lookAgain } from '../host/processes.ts';
import { Tmux } from '../host/tmux.ts';
import type { Parts } from '../parts.ts';
import { Screens, type Shown } from '../watch/screens.ts';
import { type Found, findAgents, locate, realFolder, slotIdOf, type Whereabouts } from './discovery.ts';
import { aboutSlot, namesOf, WatchedSlot } from './watched-slot.ts';

/** Panes with output and no known agent are searched this often, and a server with no slots is surveyed no oftener. */
const SEARCH_EVERY_MS = seconds(2);
/** An agent that ends redraws its pane, unless it is killed under a parent that says nothing. */
const CHECK_STILL_PROCESS_MS = seconds(10);

/** An agent in a pane, whether or not it works in a project. */
type Resident = Found & Whereabouts & { wasRunning: boolean; checkedAt: Instant; watched: WatchedSlot | null };

/** Where an adopted slot's screens go. */
export type AdoptedRounds = {
  needsScreen(taskId: string, pane: Pane): boolean;
  show(taskId: string, shown: Shown): void;
};

export class SlotServer {
  readonly tmux: Tmux;
  /** By pane id. */
  readonly residents = new Map<string, Resident>();
  /** False once it has said that no server is there. */
  isRunning = true;
  /** True once its panes have been searched. */
  isSearched = false;
  private readonly screens: Screens;
  private searchedAt: Instant = 0;

  constructor(
    private readonly parts: Parts,
    socket: string,
    private readonly secret: string,
    /** A server that was there before the runner has sessions that were, too. */
    private readonly wasRunning: boolean,
    private readonly rounds: AdoptedRounds,
    private readonly onEnded: (watched: WatchedSlot, pane: Pane | null) => void,
  ) {
    this.tmux = new Tmux(socket, parts.env);
    this.screens = new Screens(this.tmux);
  }

  get slots(): WatchedSlot[] {
    return [...this.residents.values()].flatMap(({ watched }) => watched ?? []);
  }

  async step(): Promise<void> {
    const maySearch = Date.now() - this.searchedAt >= SEARCH_EVERY_MS;
    if (!this.isRunning || (!maySearch && this.slots.length === 0)) return;
    const slotIn = ({ id }: Pane): WatchedSlot | null => this.residents.get(id)?.watched ?? null;
    const needsNew = (pane: Pane): boolean => {
      const taskId = slotIn(pane)?.slot.taskId;
      return taskId ? this.rounds.needsScreen(taskId, pane) : (slotIn(pane)?.needsScreen(pane) ?? true);
    };
    const askedAt = Date.now();
    const shown = await this.screens.survey((pane) => slotIn(pane) !== null, needsNew);
    if (!shown && this.slots.length > 0) this.parts.lapses.unanswered(askedAt);
    if (!shown) return;

    const byId = new Map(shown.map((one) => [one.pane.id, one]));
    const adopters = new Map(this.parts.tasks.all().map((task) => [liveRound(task)?.slotId, task.id]));
    for (const [paneId, resident] of this.residents) {
      const listed = byId.get(paneId);
      const seen = listed?.pane.serverPid === resident.pane.serverPid ? listed : undefined;
      if (!(await this.isStillThere(resident, seen?.pane))) await this.evict(resident, seen?.pane ?? null);
      else if (resident.watched && seen)
        await this.show(resident.watched, seen, adopters.get(resident.watched.slot.id) ?? null);
    }
    this.isRunning = shown.length > 0 || this.residents.size > 0;
    if (maySearch) await this.search(shown.map(({ pane }) => pane));
  }

  private async show(watched: WatchedSlot, shown: Shown, taskId: string | null): Promise<void> {
    watched.pane = shown.pane;
    await watched.belongTo(taskId);
    if (taskId) this.rounds.show(taskId, shown);
    else if (shown.screen !== null) await watched.step(shown.pane, shown.screen);
  }

  /** Only its process says that a session has ended: a pane also goes missing when its server's socket is deleted. */
  private async isStillThere(resident: Resident, pane: Pane | undefined): Promise<boolean> {
    const now = Date.now();
    const isStill = pane && !pane.dead && seconds(pane.outputSecond + 1) < resident.checkedAt;
    if (isStill && now < resident.checkedAt + CHECK_STILL_PROCESS_MS) return true;
    resident.checkedAt = now;
    return (await lookAgain(resident.process, this.parts.env)) !== null;
  }

  private async evict({ watched, pane: { id } }: Resident, pane: Pane | null): Promise<void> {
    this.residents.delete(id);
    if (!watched) return;
    this.onEnded(watched, pane);
    await watched.end(pane);
  }

  private async search(panes: Pane[]): Promise<void> {
    const stirred = panes.filter(
      (pane) =>
        !this.residents.has(pane.id) &&
        !pane.dead &&
        seconds(pane.outputSecond + 1) >= this.searchedAt - SEARCH_EVERY_MS,
    );
    this.searchedAt = Date.now();
    // A window that is linked into several sessions is listed once for each.
    const distinct = [...new Map(stirred.map((pane) => [pane.id, pane])).values()];
    const runIds = [...this.parts.journal.state.runs.keys()];
    for (const found of distinct.length > 0 ? await findAgents(distinct, this.parts.env, runIds) : []) {
      const whereabouts = await locate(found, this.tmux, this.parts.env);
      const resident = {
        ...found,
        ...whereabouts,
        wasRunning: this.wasRunning && !this.isSearched,
        checkedAt: 0,
        watched: null,
      };
      this.residents.set(found.pane.id, resident);
    }
    const unwatched = [...this.residents.values()].filter(({ watched }) => !watched);
    const projects = new Map(
      unwatched.length > 0 ? this.parts.config.checkouts.map(({ path, project }) => [realFolder(path), project]) : [],
    );
    for (const resident of unwatched) {
      const projectId = resident.repository && projects.get(resident.repository);
      if (projectId) resident.watched = this.watch(resident, projectId);
      // Should its repository become a project, it will have been running all along.
      else resident.wasRunning = true;
    }
    this.isSearched = true;
  }

  private watch({ pane, agent, process, folder, env, wasRunning }: Resident, projectId: string): WatchedSlot {
    const { journal, incidents } = this.parts;
    const id = slotIdOf(this.secret, process);
    const known = journal.state.slots.get(id);
    const now = Date.now();
    const slot: Slot = known
      ? { ...known, endedAt: null }
      : {
          ...{
            id,
            projectId,
            agent,
            ...namesOf(pane),
            paneId: pane.id,
            socket: this.tmux.socket,
            folder: excerpt(folder, LIMITS.pathChars),
          },
          ...{ state: 'unknown', foundAt: now, changedAt: now, endedAt: null, taskId: null },
        };
    if (!known || known.endedAt) journal.append({ type: 'slot', slot });
    // A new agent where one died is the person's own answer to that death.
    for (const other of known ? [] : journal.state.slots.values()) {
      if (other.endedAt && other.folder === slot.folder) incidents.record(aboutSlot(other), resolve('session_over'));
    }
    return new WatchedSlot(this.parts, slot, process, env, wasRunning);
  }
}
