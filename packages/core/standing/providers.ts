/**
 * Which agent works on a card, and with which model.
 *
 * - An agent that a person, or a contract, chose for the card is the only one. Otherwise the host's order decides.
 * - A card goes to the next only while nothing has been done in it, and to each at most once.
 */
import type { Reading } from '../reading.ts';
import type { AgentName } from '../settings.ts';
import type { Round, Task } from '../task.ts';

export const PROFILES = ['fast', 'balanced', 'deep'] as const;
export type Profile = (typeof PROFILES)[number];

export const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max'] as const;
export type Effort = (typeof EFFORTS)[number];

/** Null leaves it to the CLI's own settings. */
export type Tuning = { model: string | null; effort: Effort | null };

/** As people are shown it. */
export type ProviderOrder = { agents: AgentName[]; fallback: boolean };

const BY_ALIAS: Record<Profile, Tuning> = {
  fast: { model: 'haiku', effort: null },
  balanced: { model: 'sonnet', effort: null },
  deep: { model: 'opus', effort: 'high' },
};
const BY_EFFORT: Record<Profile, Tuning> = {
  fast: { model: null, effort: 'low' },
  balanced: { model: null, effort: 'medium' },
  deep: { model: null, effort: 'high' },
};
const DEFAULT_PROFILES: Record<AgentName, Record<Profile, Tuning>> = {
  claude: BY_ALIAS,
  glm: BY_ALIAS,
  codex: BY_EFFORT,
};

export const isProfile = (model: string | null): model is Profile => PROFILES.some((profile) => profile === model);

/** Wherever a model can be named, so can a profile. */
export function tuningOf(agent: AgentName, model: string | null, own: Partial<Record<Profile, Tuning>> = {}): Tuning {
  return isProfile(model) ? (own[model] ?? DEFAULT_PROFILES[agent][model]) : { model, effort: null };
}

/** A model's name means nothing to another provider, and a profile does. */
export const modelFor = (agent: AgentName, first: AgentName, model: string | null): string | null =>
  agent === first || isProfile(model) ? model : null;

export function candidatesOf(
  order: ProviderOrder | undefined,
  preferred: AgentName | null,
  otherwise: AgentName,
): [AgentName, ...AgentName[]] {
  const first = preferred ?? order?.agents[0] ?? otherwise;
  return [first, ...(order?.fallback ? order.agents.filter((agent) => agent !== first) : [])];
}

/** A contract would refuse a maker of its judge's family, and so block a card that might have carried on. */
function candidatesFor(
  task: Task,
  order: ProviderOrder | undefined,
  otherwise: AgentName,
): [AgentName, ...AgentName[]] {
  const [first, ...others] = candidatesOf(order, task.preferredAgent ?? null, otherwise);
  return [first, ...others.filter((agent) => !task.loop?.contract.judges?.includes(agent))];
}

/** The rounds since a person last asked for one. */
const latestGo = ({ rounds }: Task): Round[] =>
  rounds.slice(rounds.findLastIndex(({ request }) => request.cause !== 'fallback'));

/** Whether an agent may have done something in an earlier round. */
const hasBegun = ({ rounds, next }: Task, before: number): boolean =>
  rounds
    .slice(0, before)
    .some(({ sessionId }, index) => sessionId !== null && (rounds[index + 1]?.request ?? next)?.cause !== 'fallback');

/** Those that may take a task's next round, in order. Work that has begun stays with the agent that has its conversation. */
export function agentsForNext(
  task: Task,
  order: ProviderOrder | undefined,
  otherwise: AgentName,
): [AgentName, ...AgentName[]] {
  if (task.agent) return [task.agent];
  const candidates = candidatesFor(task, order, otherwise);
  const last = task.rounds.findLast(({ sessionId }) => sessionId !== null);
  if (order && last && hasBegun(task, task.rounds.length)) return [last.agent];
  const tried = task.next?.cause === 'fallback' ? latestGo(task).map(({ agent }) => agent) : [];
  const [first = candidates[0], ...others] = candidates.filter((agent) => !tried.includes(agent));
  return [first, ...others];
}

/** Those that a live round could fall back to. The caller knows that nothing has been done in it. */
export function agentsAfterLive(task: Task, order: ProviderOrder | undefined): AgentName[] {
  if (!order || task.agent || hasBegun(task, task.rounds.length - 1)) return [];
  const tried = latestGo(task).map(({ agent }) => agent);
  const candidates = candidatesFor(task, order, 'claude');
  return tried.length >= candidates.length ? [] : candidates.filter((agent) => !tried.includes(agent));
}

/** The CLI has given up: it has retried already, or the API has refused. */
export const isUnavailable = (reading: Reading): reading is Extract<Reading, { state: 'api_error' | 'quota' }> =>
  reading.state === 'api_error' || reading.state === 'quota';
