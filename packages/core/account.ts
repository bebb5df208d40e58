/** An agent's account on one host: how much of it is used, and whether new rounds should wait. */
import type { Incident } from './incident.ts';
import type { AgentName, Settings } from './settings.ts';
import type { Task } from './task.ts';
import { type Instant, minutes } from './time.ts';

/** Replies and tools that were under way when the trouble began still end, and prove nothing about the account. */
const IN_FLIGHT_MS = minutes(1);

export type UsageWindow = { usedPercent: number; resetsAt: Instant | null };

/** What a CLI last reported of its subscription. */
export type Allowance = { fiveHour: UsageWindow | null; weekly: UsageWindow | null; reportedAt: Instant };

export const HOLD_KINDS = ['limited', 'logged_out', 'reserve'] as const;
export type Hold = { kind: (typeof HOLD_KINDS)[number]; since: Instant; until: Instant | null };

export type Account = { agent: AgentName; allowance: Allowance | null; hold: Hold | null };

/**
 * An account is held by trouble that none of its sessions has got past since. A limit with a reset time holds until then,
 * even if its card is given up. Trouble with no end counts only in a round: a slot may have shown it for days.
 */
export function holdFrom(incidents: Incident[], before: Hold | null, movedAt: Instant, now: Instant): Hold | null {
  const stands = ({ since }: { since: Instant }): boolean => movedAt < since + IN_FLIGHT_MS;
  const live = incidents.filter((incident) => incident.status !== 'resolved' && stands(incident));
  const limits = live.filter(({ kind }) => kind === 'quota');
  const timed = limits.find(({ resetsAt }) => resetsAt !== null && resetsAt > now);
  if (timed) return { kind: 'limited', since: timed.since, until: timed.resetsAt };
  if (before?.until && before.until > now && stands(before)) return before;

  const loggedOut = live.find(({ taskId, reason }) => taskId && reason === 'login_needed');
  const cause = loggedOut ?? limits.find(({ taskId, resetsAt }) => taskId && !resetsAt);
  return cause ? { kind: loggedOut ? 'logged_out' : 'limited', since: cause.since, until: null } : null;
}

/**
 * Why a queued task waits for its agent's account, if it does. A person's Retry or feedback since the trouble began is
 * their word that the account works again.
 */
export function holdOn(
  { next }: Task,
  account: Account | undefined,
  { reservePercent }: Settings,
  now: Instant,
): Hold | null {
  if (!next || !account) return null;
  const { hold, allowance } = account;
  const overruled = hold !== null && next.cause !== 'run' && next.at > hold.since;
  if (hold && !overruled && (hold.until === null || hold.until > now)) return hold;
  return reserveHold(allowance, reservePercent, now);
}

/** It counts only figures with a reset time: others could hold for ever. */
export function reserveHold(allowance: Allowance | null, reservePercent: number, now: Instant): Hold | null {
  if (!allowance || reservePercent === 0) return null;
  const resets = [allowance.fiveHour, allowance.weekly].flatMap((window) =>
    window?.resetsAt && window.resetsAt > now && window.usedPercent >= 100 - reservePercent ? [window.resetsAt] : [],
  );
  return resets.length > 0 ? { kind: 'reserve', since: allowance.reportedAt, until: Math.max(...resets) } : null;
}
