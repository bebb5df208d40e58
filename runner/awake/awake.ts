/** Keeps a laptop awake while it is on power and rounds work. What holds it awake watches this process, and ends with it. */
import { holdsAPlace, type Instant, liveRound, minutes, seconds } from '@steward/core';
import { type Spawn, spawn } from '../host/spawn.ts';
import type { Parts } from '../parts.ts';
import { isOnBattery } from './power.ts';

/** So that it does not doze off between one round and the next. */
const LINGER_MS = minutes(1);
const READ_POWER_EVERY_MS = seconds(10);
const RETRY_MS = minutes(5);
/** The longest that a timer can be. */
const HOLD_MS = 2 ** 31 - 1;

type Machine = { platform: NodeJS.Platform; isOnBattery(): Promise<boolean> };

/** `caffeinate -s` holds only on power, by itself. */
function holderFor(platform: NodeJS.Platform): Spawn['argv'] {
  const pid = String(process.pid);
  if (platform === 'darwin') return ['caffeinate', '-s', '-w', pid];
  const untilGone = ['/bin/sh', '-c', 'while kill -0 "$0" 2>/dev/null; do sleep 2; done', pid];
  return ['systemd-inhibit', '--what=sleep', '--who=Steward', '--why=Agents are working', '--mode=block', ...untilGone];
}

function roundsWork({ tasks, incidents, journal }: Parts): boolean {
  return tasks.all().some((task) => {
    const slotId = liveRound(task)?.slotId;
    return slotId ? journal.state.slots.get(slotId)?.state === 'working' : holdsAPlace(task, incidents.live(task.id));
  });
}

export class Awake {
  private holding: { release: AbortController; ended: Promise<void> } | null = null;
  private workedAt = Number.NEGATIVE_INFINITY;
  private failedAt = Number.NEGATIVE_INFINITY;
  private power = { onBattery: false, readAt: Number.NEGATIVE_INFINITY };
  private lastProblem = '';
  private stopped = false;

  constructor(
    private readonly parts: Parts,
    private readonly onProblem: (line: string) => void,
    private readonly machine: Machine = { platform: process.platform, isOnBattery },
  ) {}

  async step(now: Instant = Date.now()): Promise<void> {
    const { laptop } = this.parts.settings;
    if (laptop && roundsWork(this.parts)) this.workedAt = now;
    const isWanted = laptop && Math.abs(now - this.workedAt) < LINGER_MS && !(await this.isOnBattery(now));
    if (!isWanted || this.stopped) return this.release();
    if (!this.holding && Math.abs(now - this.failedAt) >= RETRY_MS) this.hold(now);
  }

  stop(): Promise<void> {
    this.stopped = true;
    return this.release();
  }

  private async isOnBattery(now: Instant): Promise<boolean> {
    if (Math.abs(now - this.power.readAt) >= READ_POWER_EVERY_MS) {
      this.power = { onBattery: await this.machine.isOnBattery(), readAt: now };
    }
    return this.power.onBattery;
  }

  private hold(now: Instant): void {
    const [argv, release] = [holderFor(this.machine.platform), new AbortController()];
    const ended = spawn({ argv, env: this.parts.env, cwd: '/', timeoutMs: HOLD_MS, signal: release.signal })
      .then(({ startError, stderr, timedOut }) => {
        if (timedOut) return;
        this.failedAt = now;
        const said = stderr.trim().split('\n')[0];
        const why = startError ? 'is not on the PATH' : `ended${said ? ` (${said})` : ''}`;
        this.complain(
          `This laptop may sleep while rounds work, since ${argv[0]} ${why}. Turn its automatic sleep off.`,
        );
      })
      .catch(() => {})
      .finally(() => {
        this.holding = null;
      });
    this.holding = { release, ended };
  }

  private async release(): Promise<void> {
    this.holding?.release.abort();
    await this.holding?.ended;
  }

  private complain(line: string): void {
    if (line !== this.lastProblem) this.onProblem(line);
    this.lastProblem = line;
  }
}
