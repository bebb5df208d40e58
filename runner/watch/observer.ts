/** Reads one session, a round's or a slot's, from screens that it is handed and from its files. It cannot reach the pane. */
import { type FSWatcher, watch } from 'node:fs';
import {
  AGENTS,
  type Agent,
  type Explained,
  type Followed,
  type Follower,
  readCapture,
  type ScreenRule,
} from '@steward/agents';
import {
  type AgentName,
  type Capture,
  excerpt,
  type Instant,
  LIMITS,
  type Progress,
  type Pulse,
  type Sight,
  seconds,
  takePulse,
} from '@steward/core';
import { asOwnerOf } from '../host/agent-user.ts';
import type { Pane } from '../host/pane.ts';
import type { Parts } from '../parts.ts';
import type { Details } from './incidents.ts';
import { countFrom, countUntil, reportUsage, type Spender } from './usage.ts';

const TIME_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;
/** A CLI's files can lag its screen, so a reading is kept only once both have been still for this long. */
const SETTLED_MS = seconds(2);
/** Time alone changes some readings, and a change in a file can go unannounced. */
const READ_AGAIN_MS = seconds(60);
/** tmux rounds the time of a pane's last output down to the second. */
const STILL_DRAWING_MS = 1500;
/** Sessions at work are all read at the same beat, so that one call to tmux serves them. */
const WORKING_BEAT_MS = seconds(5);
const COUNT_USAGE_EVERY_MS = { working: seconds(60), otherwise: seconds(5) };
/** A person counts as typing for this long after a key. */
export const TYPING_MS = seconds(30);

export type Look = { pane: Pane | null; capture: Capture; reading: Explained; progress: Progress };

export type Observed = Followed & {
  agent: AgentName;
  spender: Spender;
  /** The agent's process, where it is not the pane's own. */
  pid: number | null;
};

export const isTyping = (pane: Pane | null): boolean =>
  pane !== null && Date.now() - seconds(pane.keySecond) < TYPING_MS;

const looksTheSame = (a: Pane, b: Pane | null): boolean =>
  a.pid === b?.pid &&
  a.inMode === b.inMode &&
  a.title === b.title &&
  a.cursorX === b.cursorX &&
  a.cursorY === b.cursorY;

export class Observer {
  readonly agent: Agent;
  last: Look | null = null;
  pulse: Pulse | null = null;
  /** Called when one of the session's files changes. */
  onStir: () => void = () => {};
  private readonly follower: Follower;
  private readonly since: Instant;
  private readonly watchers = new Map<string, FSWatcher>();
  private readAt: Instant = 0;
  private stirredAt: Instant = 0;
  private rules: ScreenRule[] = [];
  private beat = 0;
  private counted = { at: 0, movedAt: null as Instant | null };
  private closed = false;

  constructor(
    private readonly parts: Parts,
    private readonly observed: Observed,
  ) {
    this.agent = AGENTS[observed.agent];
    this.since = countFrom(parts.journal, observed.spender, observed.since);
    this.follower = this.agent.follow({
      ...observed,
      since: this.since,
      asOwner: (change) => asOwnerOf(observed.folder ?? '/', change),
    });
    parts.budgets.counters.add(this);
  }

  /**
   * Whether a new screen would be of any use. While the files say that a turn is open and the pane keeps drawing, it
   * is of little: the end of the turn changes the files and stills the pane, and either brings a fresh look at once.
   */
  needsScreen(pane: Pane): boolean {
    const now = Date.now();
    const isAtWork = this.last?.reading.state === 'working' && Boolean(this.last.capture.records?.length);
    const isDrawing = now < seconds(pane.outputSecond) + STILL_DRAWING_MS;
    return !isAtWork || !isDrawing || this.beat !== Math.floor(now / WORKING_BEAT_MS);
  }

  /** The last reading again if nothing can have changed it, which is what makes a still session cost nothing. */
  async glance(pane: Pane, screen: string): Promise<Look> {
    const { last } = this;
    if (last && !this.needsScreen(pane)) return { ...last, pane };
    const now = Date.now();
    // The screen that it is handed may be from just before the beat, and then the next one is wanted too.
    if (screen !== last?.capture.screen) this.beat = Math.floor(now / WORKING_BEAT_MS);
    if (!last || screen !== last.capture.screen || !looksTheSame(pane, last.pane)) this.stirredAt = now;
    // The clock may have been set back.
    const isRecent = this.readAt <= now && now < this.readAt + READ_AGAIN_MS;
    const isCurrent = isRecent && this.readAt >= this.stirredAt + SETTLED_MS;
    return last && isCurrent && this.rules === this.parts.config.screenRules
      ? { ...last, pane }
      : this.read(pane, screen);
  }

  /** With no pane, what the files say of a session that is gone. */
  async read(pane: Pane | null, screen: string): Promise<Look> {
    const at = Date.now();
    const evidence = await this.follower.evidence(pane && !pane.dead ? (this.observed.pid ?? pane.pid) : null);
    const moment = { agent: this.observed.agent, now: new Date().toISOString(), timeZone: TIME_ZONE };
    const capture: Capture = { ...moment, screen, ...(pane ? { pane } : {}), ...evidence };
    this.rules = this.parts.config.screenRules;
    const reading = readCapture(capture, this.rules);
    this.last = { pane, capture, reading, progress: this.agent.progress(capture) };
    this.readAt = at;
    this.watchFiles();
    return this.last;
  }

  /** Lets time pass, and reports what the session has used. `working` is false while silence is to be expected. */
  async sightOf(look: Look, working: boolean): Promise<Sight> {
    const now = Date.now();
    const { reading, progress, pane } = look;
    const pulse = takePulse(this.pulse, { reading, progress, working }, now);
    this.pulse = pulse;
    this.parts.accounts.noticeMovement(this.observed.agent, progress.movedAt);
    // A turn's last reply and its usage figures are written a moment after it ends, so that is counted twice.
    const mayHaveGrown =
      progress.movedAt !== this.counted.movedAt || (progress.turnEndedAt ?? 0) + SETTLED_MS > this.counted.at;
    const canWait = reading.state === 'working' && !this.hasBudget();
    const everyMs = COUNT_USAGE_EVERY_MS[canWait ? 'working' : 'otherwise'];
    if (mayHaveGrown && now - this.counted.at >= everyMs) await this.count();
    return { reading, progress, pulse, attached: pane?.attached ?? false, typing: isTyping(pane) };
  }

  async count(): Promise<void> {
    this.counted = { at: Date.now(), movedAt: this.last?.progress.movedAt ?? null };
    const replies = await this.follower.replies();
    const spender = { ...this.observed.spender, subscription: await this.follower.onSubscription() };
    const until = countUntil(this.parts.tasks.all(), spender, this.since);
    const own = replies.filter(({ at }) => at >= this.since && at < until);
    reportUsage(this.parts.journal, spender, own);
    this.parts.accounts.noticeAllowance(this.observed.agent, await this.follower.allowance());
  }

  /** What an incident keeps of a look. */
  detailsOf({ capture, reading: { rule, why } }: Look): Details {
    const ships = this.parts.settings.of(this.observed.spender.projectId).shipContent;
    return { evidence: { rule, why }, excerpt: (ships && excerpt(capture.screen, LIMITS.excerptChars)) || null };
  }

  close(): void {
    this.closed = true;
    this.parts.budgets.counters.delete(this);
    this.watchFiles();
  }

  private hasBudget(): boolean {
    const { projectId, subjectId } = this.observed.spender;
    const limits = this.parts.tasks.get(subjectId)?.loop?.limits;
    return this.parts.budgets.limits(projectId) || Boolean(limits?.runUsd ?? limits?.runTokens);
  }

  private watchFiles(): void {
    const paths = this.closed ? [] : this.follower.wakePaths();
    for (const [path, watcher] of this.watchers) {
      if (paths.includes(path)) continue;
      watcher.close();
      this.watchers.delete(path);
    }
    for (const path of paths.filter((one) => !this.watchers.has(one))) {
      try {
        const watcher = watch(path, { persistent: false }, () => {
          this.stirredAt = Date.now();
          this.onStir();
        });
        this.watchers.set(
          path,
          watcher.on('error', () => {}),
        );
      } catch {
        // It is not there yet, or the system has no watches left. Watching is only for speed.
      }
    }
  }
}
