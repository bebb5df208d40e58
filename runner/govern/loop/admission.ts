/** Whether a run may begin, and the state that it begins with. */
import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { isAbsolute, join, normalize } from 'node:path';
import { AGENTS } from '@steward/agents';
import {
  CONTRACT_FILE,
  type Contract,
  isByProcedure,
  judgesIn,
  type LoopState,
  type Maker,
  NO_SPEND,
  type PinnedContract,
  ratesOf,
  refusalOf,
  type Stop,
} from '@steward/core';
import { glmToken } from '../../checkouts/glm.ts';
import { findProgram } from '../../host/environment.ts';
import { messageOf } from '../../host/problem.ts';
import { rubricOf } from '../headless/index.ts';
import { environmentOf, type Place } from './place.ts';

export const NO_CONTRACT = `There is no ${CONTRACT_FILE} here. \`steward govern init\` writes one.`;
const NO_GOAL = 'It has no goal. Pass --goal, or add `goal` to it.';
const NO_GATES = 'Add a gate to the contract, or pass --unverified for one candidate that you review yourself.';

export const badContract = (detail: string): Stop => ({ outcome: 'refused', reason: 'bad_contract', detail });

/** A relative path is run in the worktree, so the base must hold it. */
async function canStart(place: Place, base: string, maker: Maker): Promise<boolean> {
  if (maker === 'glm' && !glmToken(place.glm)) return false;
  const program = typeof maker === 'string' ? AGENTS[maker].command : maker.argv[0];
  if (isAbsolute(program)) return existsSync(program);
  if (!program.includes('/')) return (await findProgram(program, place.env)) !== null;
  const path = normalize(program);
  return path.startsWith('node_modules/') || (await place.git.ask(['cat-file', '-e', `${base}:${path}`])) !== null;
}

/** A name with no version, such as `sonnet`, is an alias: what it stands for is seen in the first reply. */
function unpricedModels(place: Place, maker: Maker): string[] {
  const model = typeof maker === 'string' && AGENTS[maker].headless.modelOf(environmentOf(place, maker));
  return model && /\d/.test(model.replace('[1m]', '')) && !ratesOf(model, place.prices) ? [model] : [];
}

export async function capabilityRefusal(
  place: Place,
  contract: Contract,
  { maker, base }: LoopState,
): Promise<Stop | null> {
  const unfit = contract.reviews.find(isByProcedure);
  if (unfit) {
    const detail = `The review “${unfit.name}” is the procedure ${unfit.procedure}, which only a runner can run. Make this a card with \`steward task add\`, or give the review an agent and a rubric.`;
    return { outcome: 'refused', reason: 'cannot_honour', detail };
  }
  try {
    for (const review of judgesIn(contract)) await rubricOf(review, place.git, base);
  } catch (error) {
    return badContract(messageOf(error));
  }
  const missing: string[] = [];
  for (const one of [maker, ...judgesIn(contract).map(({ agent }) => agent)]) {
    if (!(await canStart(place, base, one))) missing.push(typeof one === 'string' ? one : one.argv[0]);
  }
  const facts = { missing, unpriced: unpricedModels(place, maker), ceiling: place.ledger.ceiling };
  const detail = refusalOf(contract, maker, facts);
  return detail ? { outcome: 'refused', reason: 'cannot_honour', detail } : null;
}

export function refusalToBegin({ gates }: Contract, { goal }: LoopState, unverified: boolean): Stop | null {
  if (gates.length === 0 && !unverified) return { outcome: 'refused', reason: 'no_gates', detail: NO_GATES };
  return goal.trim() ? null : badContract(NO_GOAL);
}

export function firstState(
  place: Place,
  { contract, hash }: PinnedContract,
  start: Pick<LoopState, 'goal' | 'maker' | 'from' | 'base'>,
): LoopState {
  const startedAt = Date.now();
  const id = `${new Date(startedAt).toISOString().slice(0, 10).replaceAll('-', '')}-${randomBytes(3).toString('hex')}`;
  return {
    ...{ version: 1, id, status: 'starting', startedAt, ...start, contractHash: hash },
    branch: `steward/govern-${id}`,
    worktree: join(place.home.work, 'govern', id),
    limits: contract.limits,
    spend: typeof start.maker === 'string' ? NO_SPEND : { ...NO_SPEND, costMicroUsd: null },
    ...{ attempts: 0, iterations: [], grantedAfter: 0, workedMs: 0, calls: 0 },
  };
}
