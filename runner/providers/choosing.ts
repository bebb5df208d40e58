/** Which agent takes a task's next round on this host, and whether a round that has done nothing goes to another. */
import {
  AGENT_WORDS,
  type AgentName,
  agentsAfterLive,
  agentsForNext,
  candidatesOf,
  describeReason,
  fallBack,
  isUnavailable,
  modelFor,
  type Round,
  type Sight,
  type Task,
} from '@steward/core';
import { isLoggedIn } from '../check-up/agents.ts';
import type { Parts } from '../parts.ts';

function isAvailable({ checkouts, accounts, settings }: Parts, task: Task, agent: AgentName): boolean {
  return !checkouts.isHindered(task.projectId, agent) && !accounts.isHeld(task, agent, settings.of(task.projectId));
}

/** A CLI with no login opens a dialog, which would wait for a person. So where there is another to go to, it is asked first. */
export async function loggedOutFor(parts: Parts, task: Task): Promise<AgentName[]> {
  const agents = agentsForNext(task, parts.config.providerOrder, 'claude').filter((agent) =>
    isAvailable(parts, task, agent),
  );
  const loggedOut: AgentName[] = [];
  for (const agent of agents.slice(0, -1)) {
    if ((await isLoggedIn(agent, parts.checkouts.environmentOf(agent))) !== false) break;
    loggedOut.push(agent);
  }
  return loggedOut;
}

/** Null while none that may take it can. */
export function chooseFor(
  parts: Parts,
  task: Task,
  passedOver: AgentName[] = [],
): Pick<Round, 'agent' | 'model'> | null {
  const [order, settings] = [parts.config.providerOrder, parts.settings.of(task.projectId)];
  const agent = agentsForNext(task, order, settings.agent).find(
    (each) => !passedOver.includes(each) && isAvailable(parts, task, each),
  );
  const [first] = candidatesOf(order, task.agent ?? task.preferredAgent ?? null, settings.agent);
  return agent ? { agent, model: modelFor(agent, first, task.model ?? settings.model) } : null;
}

/** The CLI's own records must show the prompt and no answer, since a screen cannot prove that no tool ran. */
export async function fallBackIfUnavailable(
  parts: Parts,
  task: Task,
  round: Round,
  { reading, progress, attached }: Sight,
): Promise<boolean> {
  if (!isUnavailable(reading) || progress.movedAt !== null || progress.promptedAt === null || attached) return false;
  if (!agentsAfterLive(task, parts.config.providerOrder).some((agent) => isAvailable(parts, task, agent))) return false;
  const detail = `${AGENT_WORDS[round.agent]} was unavailable: ${describeReason({ kind: reading.state, reason: reading.reason })}`;
  return (await parts.tasks.update(task.id, (latest) => fallBack(latest, round.number, detail, Date.now()))) !== null;
}
