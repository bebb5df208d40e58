/** The capability gate: what a contract asks for and cannot be given is refused before anything is spent. */
import { AGENT_NAMES, type AgentName } from '../settings.ts';
import type { Limit } from '../spend/budget.ts';
import { type Contract, judgesIn, type Maker } from './contract.ts';

export const makerName = (maker: Maker): string => (typeof maker === 'string' ? maker : maker.argv[0]);

/** A program that is an agent's own CLI is of that agent's family. Of any other, nothing is known. */
export const familyOf = (maker: Maker): AgentName | null =>
  AGENT_NAMES.find((name) => name === makerName(maker).split('/').at(-1)) ?? null;

type Capabilities = {
  /** The agents and programs, of the maker and the reviews, that cannot be started on this host. */
  missing?: string[];
  /** The maker’s models that are known to have no price. */
  unpriced?: string[];
  /** The daily ceiling, where the loop itself has to honour it. */
  ceiling?: Limit;
};

function aboutLimits({ limits }: Contract, maker: Maker, { unpriced = [], ceiling }: Capabilities): string | null {
  const inDollars = limits.runUsd !== null ? 'limits.runUsd' : ceiling?.microUsd ? 'the daily ceiling' : null;
  if (typeof maker !== 'string' && (limits.runUsd !== null || limits.runTokens !== null)) {
    const [measure, limit] = limits.runUsd !== null ? ['cost', 'runUsd'] : ['tokens', 'runTokens'];
    return `\`${makerName(maker)}\` reports no ${measure}, so limits.${limit} cannot be honoured. Use limits.minutes, or an agent as the maker.`;
  }
  const [model] = unpriced;
  return inDollars && model
    ? `The model ${model} has no price, so ${inDollars} cannot be honoured in dollars. Give it one with \`steward spend price\`, or limit tokens instead.`
    : null;
}

function aboutJudges(contract: Contract, maker: Maker): string | null {
  const family = familyOf(maker);
  const kin = judgesIn(contract).find(({ agent }) => agent === family);
  if (!kin) return null;
  const others = AGENT_NAMES.filter((name) => name !== family).join(' or ');
  return `The review “${kin.name}” is by ${kin.agent}, the maker’s own model family. Give it to ${others}.`;
}

function aboutPrograms({ missing: [name] = [] }: Capabilities): string | null {
  if (name === 'glm') return 'GLM needs Claude Code on the PATH, and its address and token under `glm` in runner.yaml.';
  return name ? `\`${name}\` cannot be found. Install it or commit it, or name another in the contract.` : null;
}

/** One sentence with the cause and the next step, or null when the contract can be honoured. */
export const refusalOf = (contract: Contract, maker: Maker, facts: Capabilities = {}): string | null =>
  aboutJudges(contract, maker) ?? aboutLimits(contract, maker, facts) ?? aboutPrograms(facts);
