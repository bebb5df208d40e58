/** Keeps the control plane's picture of each checkout current, and knows what keeps its cards from starting. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { AGENTS, type Environment } from '@steward/agents';
import { AGENT_NAMES, type AgentName, commandLine, type Hindrance, LIMITS } from '@steward/core';
import type { CheckoutRecord, ForgeRecord } from '@steward/protocol';
import { Clone } from '../execution/clone.ts';
import { userOf } from '../host/agent-user.ts';
import { findProgram } from '../host/environment.ts';
import { makeFolder } from '../host/files.ts';
import { Git, withGitConfig } from '../host/git.ts';
import type { Home } from '../host/home.ts';
import { RunnerProblem } from '../host/problem.ts';
import type { Journal } from '../journal/journal.ts';
import { agentEnvironment, grantTrust, privateHomeOf } from '../providers/homes.ts';
import type { Checkout, RunnerConfig } from './config.ts';
import { glmToken } from './glm.ts';
import { Repository } from './repository.ts';

export class Checkouts {
  constructor(
    private readonly config: RunnerConfig,
    private readonly journal: Journal,
    private readonly env: Environment,
    private readonly home: Home,
  ) {}

  open(projectId: string): { checkout: Checkout; repository: Repository } {
    const checkout = this.config.checkoutOf(projectId);
    if (!checkout) throw new RunnerProblem('This project’s checkout is no longer in runner.yaml. Put it back.');
    const isApart = userOf(this.home.work) !== null;
    // A checkout's hooks may be tracked files, which agents can land.
    const git = new Git(checkout.path, isApart ? withGitConfig(this.env, [['core.hooksPath', '/dev/null']]) : this.env);
    const clone = isApart ? new Clone(new Git(this.home.clone(projectId), this.agentsEnv), git) : undefined;
    return { checkout, repository: new Repository(git, checkout.remote, clone) };
  }

  /** For all that a model can influence, such as a set-up, a gate or a probe. */
  get agentsEnv(): Environment {
    return userOf(this.home.work)?.env ?? this.env;
  }

  environmentOf(agent: AgentName): Environment {
    return agentEnvironment(agent, { home: this.home, config: this.config, env: this.env });
  }

  /** Makes an agent ready to start in a project, and returns its environment. */
  prepare(projectId: string, agent: AgentName): Environment {
    if (agent === 'glm' && !glmToken(this.config.glm)) {
      throw new RunnerProblem(`GLM has no token. Check glm.tokenFile in ${this.home.config}, then retry.`);
    }
    const env = this.environmentOf(agent);
    if (!this.setsUp(agent)) return env;
    const { work, clone } = this.open(projectId).repository;
    if (clone) makeFolder(work.folder);
    grantTrust(agent, work.folder, env);
    return env;
  }

  async hindranceAt(path: string, name: AgentName): Promise<Hindrance | null> {
    if (!existsSync(join(path, '.git'))) return 'repository_missing';
    const [agent, env] = [AGENTS[name], this.environmentOf(name)];
    if (!(await findProgram(agent.command, env)) || (name === 'glm' && !glmToken(this.config.glm)))
      return 'agent_missing';
    return this.setsUp(name) || (await agent.trusts(path, env)) ? null : 'untrusted';
  }

  /** Steward writes in an agent's settings only where they are not the person's own. */
  private setsUp(agent: AgentName): boolean {
    return agent === 'glm' || userOf(this.home.work) !== null || privateHomeOf(agent, this.config, this.home) !== null;
  }

  isHindered(projectId: string, agent: AgentName): boolean {
    return this.journal.state.checkouts.get(projectId)?.hindrances.some((one) => one.agent === agent) ?? false;
  }

  /** Looks again, and reports what has changed. The forge is not asked here, since a round's start waits for this. */
  async refresh(projectId: string, forge?: ForgeRecord | null): Promise<CheckoutRecord> {
    const { checkout, repository } = this.open(projectId);
    const kinds = await Promise.all(AGENT_NAMES.map((agent) => this.hindranceAt(checkout.path, agent)));
    const address = kinds.includes('repository_missing') ? undefined : await repository.shownAddress();
    const known = this.journal.state.checkouts.get(projectId);
    const record: CheckoutRecord = {
      projectId,
      path: checkout.path,
      remote: address === undefined ? (known?.remote ?? null) : address,
      baseBranch: checkout.baseBranch,
      setup: checkout.setup.map(({ argv }) => commandLine(argv).slice(0, LIMITS.detailChars)),
      copy: checkout.copy,
      allowDirect: checkout.allowDirect,
      forge: forge === undefined ? (known?.forge ?? null) : forge,
      taskRemote: known?.taskRemote,
      agentUser: userOf(this.home.work)?.name,
      providers: this.config.providerOrder,
      hindrances: AGENT_NAMES.flatMap((agent, index) => {
        const kind = kinds[index];
        const standing = known?.hindrances.find((one) => one.agent === agent && one.kind === kind);
        return kind ? [standing ?? { agent, kind, since: Date.now() }] : [];
      }),
    };
    if (JSON.stringify(record) !== JSON.stringify(known)) this.journal.append({ type: 'checkout', checkout: record });
    return record;
  }
}
