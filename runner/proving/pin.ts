/**
 * Which contract a card is under. It is read from a commit of the base branch, or else from `runner.yaml`, and never from
 * the worktree. Only the start of a round, which a person asked for, can pin another.
 */

import { AGENTS } from '@steward/agents';
import {
  type AgentName,
  type Contract,
  changeRound,
  describeHindrance,
  isReadOnly,
  judgesIn,
  type PinnedContract,
  pinLoop,
  type Round,
  refusalOf,
  type Task,
  type TaskLoop,
} from '@steward/core';
import { glmToken } from '../checkouts/glm.ts';
import { contractAt, pinContract } from '../govern/contract/index.ts';
import { rubricOf } from '../govern/headless/index.ts';
import { findProgram } from '../host/environment.ts';
import { messageOf, RunnerProblem } from '../host/problem.ts';
import type { Parts } from '../parts.ts';
import { whyNoReviews } from './reviews.ts';
import { type Halt, haltRound } from './stop.ts';
import { unpricedModels } from './use.ts';

async function readAt(parts: Parts, task: Task, commit: string): Promise<PinnedContract | null> {
  const { checkout, repository } = parts.checkouts.open(task.projectId);
  return (await contractAt(repository.git, commit)) ?? (checkout.contract ? pinContract(checkout.contract) : null);
}

/** The pinned contract, or null if it is no longer what `runner.yaml`, or a base that has moved on, holds. */
export async function contractInForce(
  parts: Parts,
  task: Task,
  { contract: { hash, commit } }: TaskLoop,
  base = commit,
): Promise<PinnedContract | null> {
  const { git } = parts.checkouts.open(task.projectId).repository;
  const newer = base === commit || (await git.isAncestor(base, commit)) ? commit : base;
  const pinned = await readAt(parts, task, newer).catch(() => null);
  return pinned?.hash === hash ? pinned : null;
}

export function contractMoved({ loop, base }: Task): Halt {
  const place = loop?.contract.source === 'runner' ? 'in runner.yaml' : `on ${base?.branch}`;
  const detail = `The contract ${place} is no longer the one that this card began under. Retry to go on under the new one.`;
  return { outcome: 'refused', reason: 'contract_changed', detail };
}

/** After a round that failed, a person may have mended the contract on the base branch. */
async function commitToPin(parts: Parts, task: Task, base: NonNullable<Task['base']>): Promise<string> {
  const pinnedAt = task.loop?.contract.commit ?? base.commit;
  const cause = task.rounds.at(-2)?.ending?.failure?.cause;
  if (!cause || (!task.loop && cause !== 'contract_refused')) return pinnedAt;
  const { repository } = parts.checkouts.open(task.projectId);
  return repository.fetchTip(base.branch).catch(() => pinnedAt);
}

async function refusalHere(parts: Parts, task: Task, contract: Contract, round: Round): Promise<string | null> {
  const missing: AgentName[] = [];
  for (const { agent } of judgesIn(contract)) {
    const program = await findProgram(AGENTS[agent].command, parts.checkouts.environmentOf(agent));
    if (!program || (agent === 'glm' && !glmToken(parts.config.glm))) missing.push(agent);
  }
  // A short name such as `sonnet` is resolved by the CLI, so only a reply says which model it is.
  const facts = { missing, unpriced: unpricedModels(parts, task) };
  return whyNoReviews(parts, contract) ?? refusalOf(contract, round.agent, facts);
}

/**
 * The card's own agent comes first, then the contract's maker, then the project's. A program is no maker for a card.
 * A maker that is the first provider has been tried already, if the round is another's.
 */
function underMaker({ config }: Parts, task: Task, round: Round, contract: Contract): Round {
  const { maker } = contract;
  const isJudge = judgesIn(contract).some(({ agent }) => agent === round.agent);
  if (maker === config.providerOrder?.agents[0] && !isJudge) return round;
  const isOpen =
    task.agent === null && !task.preferredAgent && task.rounds.every(({ sessionId }) => sessionId === null);
  return isOpen && typeof maker === 'string' && maker !== round.agent
    ? { ...round, agent: maker, model: task.model }
    : round;
}

export type Pinned = { task: Task; round: Round; contract: Contract | null };

/** Null when the round is over, as it is once its contract has been refused. */
export async function pinForRound(
  parts: Parts,
  task: Task,
  planned: Round,
  base: NonNullable<Task['base']>,
): Promise<Pinned | null> {
  // It offers nothing to judge, and a review must not wait for a review.
  if (isReadOnly(task)) return { task, round: planned, contract: null };
  const refuse = (halt: Omit<Halt, 'outcome'>): Promise<null> =>
    haltRound(parts, task.id, planned.number, { outcome: 'refused', ...halt }).then(() => null);
  const commit = await commitToPin(parts, task, base);
  let pinned: PinnedContract | null;
  try {
    pinned = await readAt(parts, task, commit);
    const { git } = parts.checkouts.open(task.projectId).repository;
    for (const review of pinned ? judgesIn(pinned.contract) : []) await rubricOf(review, git, commit);
  } catch (error) {
    const detail = `${messageOf(error)} Mend it on ${base.branch}, then retry.`;
    return refuse({ reason: 'bad_contract', detail, known: { contract: null, last: null } });
  }

  const round = pinned ? underMaker(parts, task, planned, pinned.contract) : planned;
  const refusal = pinned && (await refusalHere(parts, task, pinned.contract, round));
  if (refusal) {
    const known = { contract: pinned, maker: round.agent, last: null };
    return refuse({ reason: 'cannot_honour', detail: `${refusal} Then retry.`, known });
  }
  const contract = pinned?.contract ?? null;
  if (round === planned && pinned?.hash === task.loop?.contract.hash) return { task, round, contract };

  const written = await parts.tasks.update(task.id, (latest) => {
    const loop = pinned && pinLoop(latest.loop, pinned, commit);
    // On the card, so that the queue and the board know whose account and trust it needs.
    const agent = round === planned ? latest.agent : round.agent;
    return changeRound({ ...latest, loop, agent }, round.number, 'noted', { at: Date.now(), by: null }, () => ({
      agent: round.agent,
      model: round.model,
    }));
  });
  return written && { task: written, round, contract };
}

/** The queue asked this of the project's agent, before the contract had named another. */
export async function requireUnhindered({ checkouts }: Parts, { projectId }: Task, agent: AgentName): Promise<void> {
  const { path } = checkouts.open(projectId).checkout;
  const hindrance = await checkouts.hindranceAt(path, agent);
  if (hindrance)
    throw new RunnerProblem(describeHindrance(hindrance, path, agent).replace(/; queued.*/, ', then retry.'));
}
