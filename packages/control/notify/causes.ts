/** One cause, one notification: which escalations belong together, and what they are called together. */
import type { Incident, Instant, Reason } from '@steward/core';

const CAUSE_WORDS = {
  limit: 'Usage limit',
  credit: 'Credit spent',
  login: 'Login expired',
  outage: 'API outage',
} as const;

/**
 * `scope` says among whom it is shared: an agent's sessions; for a discovery, one project's on one runner; for a budget,
 * its project; for the ceiling, everyone; and for a host, the copies of one alarm.
 */
export type Cause = {
  name: keyof typeof CAUSE_WORDS | 'discovery' | 'budget' | 'ceiling' | 'host';
  scope: string;
  resetsAt: Instant | null;
};

export const isAboutSpend = (cause: string | null): boolean => cause === 'budget' || cause === 'ceiling';

/** How a retryable error goes to a person: in a round, once Steward cannot nudge it; elsewhere, as it is. */
const UNFIXED: Reason[] = ['limit_reached', 'action_off', 'action_failed', 'shadow'];
const RETRYABLE: Reason[] = ['server_error', 'network_error', 'cut_off', 'rate_limited'];

function nameOf({ kind, reason, taskId }: Incident): Cause['name'] | null {
  if (kind === 'quota') return reason === 'credit_spent' ? 'credit' : 'limit';
  if (kind !== 'api_error') return null;
  if (reason === 'login_needed') return 'login';
  return UNFIXED.includes(reason) || (taskId === null && RETRYABLE.includes(reason)) ? 'outage' : null;
}

export function causeOf(incident: Incident): Cause | null {
  const { reason, projectId, resetsAt } = incident;
  if (reason === 'budget_spent') return { name: 'budget', scope: projectId, resetsAt };
  if (reason === 'ceiling_spent') return { name: 'ceiling', scope: 'all', resetsAt };
  const name = nameOf(incident);
  return name && incident.agent ? { name, scope: incident.agent, resetsAt } : null;
}

export const discoveryOn = (projectId: string, runnerId: string): Cause => ({
  name: 'discovery',
  scope: `${projectId} ${runnerId}`,
  resetsAt: null,
});

/** "Usage limit · 17 sessions on 3 hosts". Null where the one session's own line says more. */
export function describeCause(name: string | null, sessions: number, hosts: string[]): string | null {
  const where = hosts.length === 1 ? hosts[0] : `${hosts.length} hosts`;
  if (name === 'discovery') {
    return sessions === 1
      ? `1 session was already stuck when Steward found it on ${where}`
      : `${sessions} sessions were already stuck when Steward found them on ${where}`;
  }
  const words = Object.entries(CAUSE_WORDS).find(([each]) => each === name)?.[1];
  return words && sessions > 1 ? `${words} · ${sessions} sessions on ${where}` : null;
}
