/** The repository that `steward govern` was started in, and what this host says about it. */
import { createHash } from 'node:crypto';
import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '@steward/agents';
import {
  type AgentName,
  CONTRACT_FILE,
  type PinnedContract,
  PRICES,
  type PriceList,
  priceListOf,
  type SetupStep,
} from '@steward/core';
import { type Checkout, parseConfig } from '../../checkouts/config.ts';
import { type GlmSettings, glmEnvironment } from '../../checkouts/glm.ts';
import { proposeCopies, proposeInstall } from '../../checkouts/proposal.ts';
import { withoutGitHubTokens } from '../../github/token.ts';
import { buildEnvironment } from '../../host/environment.ts';
import { readIfPresent } from '../../host/files.ts';
import { Git } from '../../host/git.ts';
import { Home } from '../../host/home.ts';
import { RunnerProblem } from '../../host/problem.ts';
import { storedTerms } from '../../spend/budgets.ts';
import { checkContractFile, MISNAMED_CONTRACT, parseContract, pinContract } from '../contract/index.ts';
import { Ledger } from './ledger.ts';
import { Store } from './store.ts';

export type Whereabouts = { cwd: string; home: string; env: NodeJS.ProcessEnv };

export type Place = {
  /** In the top folder of the person's own checkout. */
  git: Git;
  env: Environment;
  home: Home;
  store: Store;
  ledger: Ledger;
  prices: PriceList;
  /** Its entry in runner.yaml, if it has one. */
  checkout: Checkout | undefined;
  glm: GlmSettings | undefined;
};

export async function openPlace({ cwd, home: root, env: inherited }: Whereabouts): Promise<Place> {
  const env = buildEnvironment(inherited);
  const asked = await new Git(cwd, env).ask([
    'rev-parse',
    '--path-format=absolute',
    '--show-toplevel',
    '--git-common-dir',
  ]);
  const [top, gitFolder] = asked?.split('\n') ?? [];
  if (!top || !gitFolder) throw new RunnerProblem(`${cwd} is not in a git repository. Run this in one.`);
  const home = new Home(root);
  const settings = readIfPresent(home.config);
  const config = settings && parseConfig(home.config, settings).config;
  return {
    git: new Git(top, env),
    env,
    home,
    store: new Store(join(gitFolder, 'steward', 'govern')),
    ledger: new Ledger(root),
    prices: priceListOf([...PRICES, ...storedTerms(home.state).prices]),
    checkout: config?.checkouts.find(({ path }) => existsSync(path) && realpathSync(path) === top),
    glm: config?.glm,
  };
}

export async function headOf({ git }: Place): Promise<{ commit: string; branch?: string }> {
  const [commit, branch] = await Promise.all([
    git.commitOf('HEAD'),
    git.ask(['symbolic-ref', '--quiet', '--short', 'HEAD']),
  ]);
  if (!commit) throw new RunnerProblem('This repository has no commit yet. Make one first.');
  return branch ? { commit, branch } : { commit };
}

/** The contract as the person's checkout has it now, committed or not. The hash is of the bytes that git would store. */
export async function presentContract({ git, checkout }: Place): Promise<(PinnedContract & { blob?: string }) | null> {
  const file = join(git.folder, CONTRACT_FILE);
  const stats = lstatSync(file, { throwIfNoEntry: false });
  if (!stats && existsSync(join(git.folder, MISNAMED_CONTRACT))) {
    throw new RunnerProblem(`${MISNAMED_CONTRACT} is not read. Rename it to ${CONTRACT_FILE}.`);
  }
  if (!stats) return checkout?.contract ? pinContract(checkout.contract) : null;
  checkContractFile(CONTRACT_FILE, { isPlain: stats.isFile(), size: stats.size });
  const blob = await git.run(['hash-object', '-w', '--', CONTRACT_FILE]);
  const bytes = await git.bytesOf(blob);
  const hash = createHash('sha256').update(bytes).digest('hex');
  return { contract: parseContract(CONTRACT_FILE, bytes), hash, source: 'repository', blob };
}

/** What a fresh worktree needs: as runner.yaml has it, or else as `steward project add` would propose. */
export async function preparationOf({ git, checkout }: Place): Promise<{ setup: SetupStep[]; copy: string[] }> {
  if (checkout) return checkout;
  const [install, copy] = await Promise.all([proposeInstall(git), proposeCopies(git)]);
  return { setup: install ? [install] : [], copy };
}

export function environmentOf({ env, home, glm }: Place, agent: AgentName | null): Environment {
  const plain = withoutGitHubTokens(env);
  return agent === 'glm' ? glmEnvironment(plain, home.glm, glm) : plain;
}
