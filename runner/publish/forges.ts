/** Knows each checkout's forge and whether it can be used, and gives each task that is due its look there. */
import {
  type ForgeLook,
  type Instant,
  isFollowed,
  isLookDue,
  minutes,
  NOT_ON_GITHUB,
  owesForge,
  seconds,
  type Task,
} from '@steward/core';
import type { ForgeRecord } from '@steward/protocol';
import type { Repository } from '../checkouts/repository.ts';
import { GitHub } from '../github/index.ts';
import { buildEnvironment } from '../host/environment.ts';
import { messageOf, RunnerProblem } from '../host/problem.ts';
import type { Parts } from '../parts.ts';
import { follow, noteProblem, obeySettings } from './follow.ts';
import { type Connection, type Forge, ForgeProblem } from './forge.ts';

/** Somebody may be putting a problem right. */
const RECONNECT_MS = { troubled: seconds(30), otherwise: minutes(5) };

type Known = { connection: Connection | null; at: Instant; config: string };

export class Forges {
  private readonly stopped = new AbortController();
  private readonly github: GitHub;
  private readonly known = new Map<string, Known>();
  private readonly looks = new Map<string, ForgeLook>();

  constructor(
    private readonly parts: () => Parts,
    env: NodeJS.ProcessEnv,
  ) {
    this.github = new GitHub(buildEnvironment(env), env.STEWARD_GITHUB_API, this.stopped.signal);
  }

  stop(): void {
    this.stopped.abort();
  }

  async inspect(repository: Repository): Promise<ForgeRecord | null> {
    return (await this.connect(repository))?.record ?? null;
  }

  /** Connects again, and reports what it finds. */
  private async reconnect(projectId: string): Promise<Connection | null> {
    const { checkouts, journal } = this.parts();
    if (!journal.state.checkouts.has(projectId)) await checkouts.refresh(projectId);
    const config = this.configOf(projectId);
    const connection = await this.connect(checkouts.open(projectId).repository);
    this.stopped.signal.throwIfAborted();
    this.known.set(projectId, { connection, config, at: Date.now() });
    await checkouts.refresh(projectId, connection?.record ?? null);
    return connection;
  }

  /** After a failure it connects afresh, since the token may have been replaced or the repository renamed. */
  async use<T>(projectId: string, work: (forge: Forge) => Promise<T>): Promise<T> {
    const known = this.known.get(projectId);
    const connection = known?.connection?.forge && known.at ? known.connection : await this.reconnect(projectId);
    if (!connection?.forge) throw new RunnerProblem(connection?.record.problem ?? NOT_ON_GITHUB);
    return work(connection.forge).catch((error: unknown) => {
      const used = this.known.get(projectId);
      if (used && error instanceof ForgeProblem) used.at = 0;
      throw error;
    });
  }

  async tend(projectId: string): Promise<void> {
    const known = this.known.get(projectId);
    const everyMs = RECONNECT_MS[known?.connection?.record.problem ? 'troubled' : 'otherwise'];
    if (known?.config !== this.configOf(projectId) || Date.now() - known.at >= everyMs) await this.reconnect(projectId);

    const isUsable = Boolean(this.known.get(projectId)?.connection?.forge);
    const followed = this.parts()
      .tasks.all()
      .filter((task) => task.projectId === projectId && isFollowed(task, Date.now()))
      .filter((task) => isUsable || dependsOnForge(task) || task.forge.problem !== null);
    for (const task of followed) {
      if (isLookDue(task, this.looks.get(task.id), followed.length, Date.now())) await this.look(task);
    }
  }

  private async look({ id, projectId }: Task): Promise<void> {
    const { tasks, settings } = this.parts();
    await obeySettings(tasks, id, settings.of(projectId));
    const at = Date.now();
    const problem = await this.use(projectId, (forge) => follow(tasks, forge, id)).then(() => null, messageOf);
    this.stopped.signal.throwIfAborted();
    const failures = problem === null ? 0 : (this.looks.get(id)?.failures ?? 0) + 1;
    this.looks.set(id, { at: problem === null ? at : Date.now(), failures });
    const task = tasks.get(id);
    // One poll that fails is no news.
    const isNews = task && dependsOnForge(task) && (owesForge(task) || failures > 1 || task.forge.problem !== null);
    await noteProblem(tasks, id, isNews ? problem : null);
  }

  /** All that a connection follows from, but the token. */
  private configOf(projectId: string): string {
    const { config, journal } = this.parts();
    return JSON.stringify([
      config.github,
      config.checkoutOf(projectId),
      journal.state.checkouts.get(projectId)?.remote,
    ]);
  }

  private async connect(repository: Repository): Promise<Connection | null> {
    for (const address of await repository.addresses()) {
      const connection = await this.github.connect(address, this.parts().config.github);
      if (connection) return connection;
    }
    return null;
  }
}

const dependsOnForge = (task: Task): boolean =>
  owesForge(task) || (!task.closed && task.forge.pullRequest?.state === 'open');
