/** What Steward may do by itself: each switch, what it does, and its limit. */
import {
  CONTINUE_GAP_MS,
  hours,
  minutes,
  NUDGES_PER_ROUND,
  OUTAGE_MS,
  PROBE_GAP_MS,
  RESUMES_PER_ROUND,
  seconds,
} from '@steward/core';
import type { ShadowTally } from '@steward/protocol';

export type Switch = keyof ShadowTally;

export const SWITCH_WORDS: Record<Switch, { label: string; does: string; limit?: string }> = {
  nudge: {
    label: 'Nudge',
    does: 'Pastes one fixed line after an API error that a retry can clear.',
    limit: `At most ${NUDGES_PER_ROUND} per round, 2 minutes apart.`,
  },
  dismiss: { label: 'Dismiss', does: 'Closes a listed dialog that needs no decision.', limit: 'Once per incident.' },
  resume: {
    label: 'Resume',
    does: 'Restarts a session that died, never one that a person ended.',
    limit: `At most ${RESUMES_PER_ROUND} per round.`,
  },
  holdPushes: {
    label: 'Hold push',
    does: 'Holds commits that carry Claude attribution, and gives the agent one turn to rewrite them.',
  },
  continueAtReset: {
    label: 'Continue at reset',
    does: 'Nudges a session that has not moved by itself after its usage limit resets.',
    limit: `Once per incident, ${CONTINUE_GAP_MS / seconds(1)} seconds apart across sessions.`,
  },
  continueAfterOutage: {
    label: 'Continue after an outage',
    does: 'Keeps trying once the nudges are spent.',
    limit: `One session every ${PROBE_GAP_MS / minutes(1)} minutes for up to ${OUTAGE_MS / hours(1)} hours, then the rest once.`,
  },
};

export function describeSwitch(flag: Switch): string {
  const { does, limit } = SWITCH_WORDS[flag];
  return limit ? `${does} ${limit}` : does;
}
