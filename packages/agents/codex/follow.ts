import { existsSync } from 'node:fs';
import { type Allowance, type Evidence, type Instant, minutes, seconds } from '@steward/core';
import type { Followed, Follower, Reply } from '../agent.ts';
import { homeOf } from './config.ts';
import { allowanceIn, eventsIn } from './records.ts';
import { findRollout, originOf, Rollout, threadIdOf } from './rollout.ts';
import { lockedThreads, lockOf, rolloutsOf } from './threads.ts';

/** A thread's lock comes before its rollout, so a process is looked at again even while the locks stay the same. */
const LOOK_AGAIN_MS = seconds(3);
const KEPT_REPLIES_MS = minutes(10);

class CodexFollower implements Follower {
  readonly #session: Followed;
  readonly #home: string;
  readonly #rollouts = new Map<string, Rollout>();
  readonly #replies = new Map<string, Reply>();
  /** The process's threads, when it last had any. */
  #open: Rollout[] = [];
  #main: Rollout | undefined;
  #looked = { at: 0 as Instant, scene: '', foundAny: false };
  #hadLock = false;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(session: Followed) {
    this.#session = session;
    this.#home = homeOf(session.env);
  }

  wakePaths(): string[] {
    return this.#main ? [this.#main.file] : [];
  }

  evidence(pid: number | null): Promise<Evidence> {
    return this.#inTurn(async () => {
      if (pid !== null) await this.#lookAt(pid);
      await this.#catchUp(this.#open);
      const isGone = pid === null || !this.#looked.foundAny;
      const status = { sessionId: this.#main?.threadId ?? null, exited: this.#lockWasRemoved() && isGone };
      return { status, records: this.#main?.records ?? [] };
    });
  }

  replies(): Promise<Reply[]> {
    return this.#inTurn(async () => {
      await this.#catchUp([...this.#rollouts.values()]);
      const replies = [...this.#replies.values()];
      const past = Date.now() - KEPT_REPLIES_MS;
      for (const { id, at } of replies) if (at < past - (past % minutes(1))) this.#replies.delete(id);
      return replies;
    });
  }

  allowance(): Promise<Allowance | null> {
    return this.#inTurn(async () => {
      await this.#catchUp(this.#open);
      return allowanceIn(eventsIn(this.#main?.records));
    });
  }

  /** Only a ChatGPT plan has usage windows to report. */
  async onSubscription(): Promise<boolean> {
    return (await this.allowance()) !== null;
  }

  /** Calls share their places in the files. */
  #inTurn<Result>(call: () => Promise<Result>): Promise<Result> {
    const result = this.#queue.then(call);
    this.#queue = result.catch(() => {});
    return result;
  }

  async #lookAt(pid: number): Promise<void> {
    const scene = `${pid} ${await lockedThreads(this.#home)}`;
    const { at, foundAny } = this.#looked;
    if (foundAny && scene === this.#looked.scene && Date.now() < at + LOOK_AGAIN_MS) return;
    const found = await this.#follow(await rolloutsOf(this.#home, pid));
    this.#looked = { at: Date.now(), scene, foundAny: found.length > 0 };
    if (found.length > 0) this.#open = found;
  }

  async #follow(files: string[]): Promise<Rollout[]> {
    for (const file of files.filter((one) => !this.#rollouts.has(threadIdOf(one)))) {
      const origin = await originOf(file);
      if (!origin) continue;
      const rollout = new Rollout(file, origin.isSubagent, this.#session.since, (reply) =>
        this.#replies.set(reply.id, reply),
      );
      this.#rollouts.set(rollout.threadId, rollout);
    }
    return files.flatMap((file) => this.#rollouts.get(threadIdOf(file)) ?? []);
  }

  /** After `/new` or `/resume` the earlier thread stays open, so the conversation is the one that wrote last. */
  async #catchUp(rollouts: Rollout[]): Promise<void> {
    const { sessionId } = this.#session;
    const known = sessionId && !this.#rollouts.has(sessionId) && (await findRollout(this.#home, sessionId));
    const earlier = known ? await this.#follow([known]) : [];
    if (this.#open.length === 0) this.#open = earlier;
    for (const rollout of [...earlier, ...rollouts]) await rollout.catchUp();
    const conversations = this.#open.filter(({ isSubagent }) => !isSubagent);
    this.#main = conversations.sort((a, b) => a.wroteAt - b.wroteAt).at(-1) ?? this.#main;
  }

  /**
   * A clean exit removes the lock and a signal leaves it, but only until the next Codex starts and sweeps it away.
   * So a round, which may be looked at late, goes by its exit code alone.
   */
  #lockWasRemoved(): boolean {
    if (this.#session.folder !== null || !this.#main) return false;
    const hasLock = existsSync(lockOf(this.#home, this.#main.threadId));
    this.#hadLock ||= hasLock;
    return this.#hadLock && !hasLock;
  }
}

export const follow = (session: Followed): Follower => new CodexFollower(session);
