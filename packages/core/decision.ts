/** What the rules take, and what they answer. */
import type { Action, ActionName, Incident, IncidentKind, Occasion, Reason, Resolution } from './incident.ts';
import type { Prompt } from './prompt.ts';
import type { Pulse } from './pulse.ts';
import type { Progress, Reading } from './reading.ts';
import type { Settings } from './settings.ts';
import type { Instant } from './time.ts';

export type Trouble = { kind: IncidentKind; reason: Reason; resetsAt: Instant | null; prompt?: Prompt };
export type Deed = { action: ActionName; occasion: Occasion | null };

/** Every decision that leaves a session untouched. A slot and a run get no other. */
export type Observation =
  | { verdict: 'carry_on' }
  | { verdict: 'resolve'; resolution: Resolution }
  | { verdict: 'wait'; trouble: Trouble }
  | { verdict: 'escalate'; trouble: Trouble; wouldHave?: Deed };

export type Decision = Observation | { verdict: 'act'; trouble: Trouble; deed: Deed };

/** A subject's live incident, and the attempts that its limits count. */
export type History = { incident: Incident | null; actions: Action[] };

export type Sight = {
  reading: Reading;
  progress: Progress;
  pulse: Pulse;
  attached: boolean;
  /** A person pressed a key in this pane a moment ago. */
  typing: boolean;
  /** A person has taken control of a round's terminal in a browser. */
  held?: boolean;
};

export const CARRY_ON: Observation = { verdict: 'carry_on' };
export const troubleOf = (kind: IncidentKind, reason: Reason): Trouble => ({ kind, reason, resetsAt: null });
export const resolve = (resolution: Resolution): Observation => ({ verdict: 'resolve', resolution });
export const wait = (trouble: Trouble): Observation => ({ verdict: 'wait', trouble });

export const escalate = (trouble: Trouble, reason: Reason = trouble.reason): Observation => ({
  verdict: 'escalate',
  trouble: { ...trouble, reason },
});

/** In shadow mode nothing is done. A continue comes after its incident has been told of, so it keeps that reason. */
export function act(
  trouble: Trouble,
  action: ActionName,
  settings: Settings,
  occasion: Occasion | null = null,
): Decision {
  const deed = { action, occasion };
  if (!settings.shadow) return { verdict: 'act', trouble, deed };
  return { verdict: 'escalate', trouble: occasion ? trouble : { ...trouble, reason: 'shadow' }, wouldHave: deed };
}

/** The attempts of one kind that were really made. */
export const made = (actions: Action[], name: ActionName, occasion: Occasion | null = null): Action[] =>
  actions.filter((other) => other.action === name && other.occasion === occasion && other.result !== 'shadowed');

export const isAfter = (time: Instant | null, other: Instant): boolean => time !== null && time > other;
