/** The runner: it sees, decides and acts on one host, and reports to the control plane when it can. */

import { setFlagsFromString } from 'node:v8';
import { sealed } from '@steward/core';
import type { Logger } from 'pino';
import { Checkouts } from './checkouts/checkouts.ts';
import { RunnerConfig } from './checkouts/config.ts';
import { Conversations } from './conversations/conversations.ts';
import { Duties } from './duties/duties.ts';
import { tendersOf } from './duties/tenders.ts';
import { admitConfig } from './execution/authority.ts';
import { loadLibraries } from './execution/libraries.ts';
import { besideRunner, settleIdentity, takeUser } from './execution/user.ts';
import { buildEnvironment } from './host/environment.ts';
import { Git } from './host/git.ts';
import { Home } from './host/home.ts';
import { loadIdentity, saveIdentity } from './host/identity.ts';
import { RunnerProblem } from './host/problem.ts';
import { Tmux } from './host/tmux.ts';
import { Journal } from './journal/journal.ts';
import { Link, type LinkState } from './link/link.ts';
import { SettingsCache } from './link/settings.ts';
import { Loop } from './loop.ts';
import { TaskRemotes } from './moving/task-remotes.ts';
import type { Parts } from './parts.ts';
import { usedByRound } from './proving/use.ts';
import { type AttributedCommit, findAttributed } from './publish/attributed.ts';
import { Forges } from './publish/forges.ts';
import { taskIdOf } from './rounds/session.ts';
import { ToolAccess } from './rounds/tool-access.ts';
import { startToolServer } from './rounds/tool-server.ts';
import { Runs } from './runs/runs.ts';
import { Slots } from './slots/slots.ts';
import { SmallModel } from './small-model/small-model.ts';
import { Budgets } from './spend/budgets.ts';
import { TaskStore } from './tasks/store.ts';
import { BY_HAND, type Installation } from './upgrade/installation.ts';
import { Upgrades } from './upgrade/upgrades.ts';
import { Accounts } from './watch/accounts.ts';
import { Incidents } from './watch/incidents.ts';
import { Lapses } from './watch/lapses.ts';

export { checkHost, checkSetUp } from './check-up/check-up.ts';
export { checkPushes } from './check-up/pushes.ts';
export { AUDIT_RULES, auditRepository, type Finding, sarifOf } from './govern/audit/index.ts';
export { draftContract, writeDraft } from './govern/init/index.ts';
export * from './govern/loop/index.ts';
export { type Recheck, recheckProof } from './govern/recheck/index.ts';
export { buildEnvironment, findProgram, missingPrograms } from './host/environment.ts';
export { findRemains, type Remains } from './host/remains.ts';
export { RunReporter } from './runs/reporter.ts';
export * from './upgrade/index.ts';
export { capturePane, captureReader } from './watch/inspect.ts';
export { RunnerProblem };

export type RunnerOptions = {
  /** STEWARD_HOME. The caller makes sure that no other runner uses it. */
  home: string;
  /** The control plane's origin. */
  url: string;
  token: string;
  env: NodeJS.ProcessEnv;
  log: Logger;
  /** Hears of trouble that the person at this host must fix, as one line. */
  onProblem?: (line: string) => void;
  onLink?: (state: LinkState) => void;
  installation?: Installation;
  /** Ends this runner, and starts the version in that folder. */
  restartInto?: (version: string) => void;
};

/** Stopping the runner leaves its agents running, and the next start picks them up. */
export async function startRunner(
  options: RunnerOptions,
): Promise<{ stop(): Promise<void>; upgrade(): Promise<boolean> }> {
  const { log, onProblem = () => {}, installation = BY_HAND } = options;
  // V8 would grow its young generation to 32 MB, for garbage, and each call to tmux pays for memory as it forks.
  setFlagsFromString('--semi-space-growth-factor=1');
  const env = buildEnvironment(options.env);
  const config = new RunnerConfig(new Home(options.home).config);
  if (config.execution) await loadLibraries();
  const account = await takeUser(options.home, config.execution, env);
  const home = new Home(options.home, account?.work);
  await admitConfig({ home, config, env });
  const known = loadIdentity(home);
  const journal = new Journal(home.journal);
  const tasks = new TaskStore(home, journal, env);
  await tasks.load();
  const identity = settleIdentity(home, known, account, tasks.all());
  const parts: Parts = {
    home,
    env,
    log,
    config,
    journal,
    checkouts: new Checkouts(config, journal, env, home),
    forges: new Forges(() => parts, options.env),
    settings: new SettingsCache(home.settings),
    tasks,
    taskRemotes: new TaskRemotes(() => parts),
    sessions: new Map(),
    incidents: new Incidents(journal),
    lapses: new Lapses(journal, home.heartbeat),
    accounts: new Accounts(journal),
    budgets: new Budgets(home.state, () => parts),
    slots: new Slots(() => parts, identity.secret),
    smallModel: new SmallModel(() => parts, options.env.STEWARD_MODEL_URL),
    runs: new Runs(() => parts, identity.secret),
    duties: new Duties(() => parts, identity.secret),
    conversations: new Conversations(() => parts, home.state),
    installation,
    upgrades: new Upgrades({ ...options, installation }),
    tmux: new Tmux(identity.tmuxSocket, env, installation.service === 'systemd'),
    tools: new ToolAccess(identity.secret),
  };
  parts.tasks.seal = (before, after) => sealed(before, after, (task) => usedByRound(parts, task));
  parts.duties.enlist(tendersOf(parts));

  const toolServer = await startToolServer(parts, identity.toolsPort);
  if (parts.tools.port !== identity.toolsPort) {
    saveIdentity(home, { ...identity, toolsPort: parts.tools.port });
    if (identity.toolsPort) {
      onProblem(
        `Port ${identity.toolsPort} is taken, so running agents cannot finish or ask. Stop and retry their cards.`,
      );
    }
  }
  const loop = new Loop(parts, onProblem);
  const link = new Link(parts, options.url, options.token, loop.wake);
  if (options.onLink) link.onState = options.onLink;
  link.dial();

  return {
    upgrade: () => parts.upgrades.start(),
    async stop(): Promise<void> {
      toolServer.close();
      parts.forges.stop();
      await Promise.all([link.stop(), loop.stop(), parts.smallModel.stop(), parts.conversations.stop()]);
      toolServer.closeAllConnections();
    },
  };
}

/** The command that attaches a terminal to a task's session, or null when it has none on this host. */
export async function attachArgv(home: string, taskId: string, env: NodeJS.ProcessEnv): Promise<string[] | null> {
  const { identity } = besideRunner(home, buildEnvironment(env)) ?? {};
  if (!identity) return null;
  const tmux = new Tmux(identity.tmuxSocket, buildEnvironment(env));
  const panes = await tmux.survey();
  if (!panes) throw new RunnerProblem('Steward’s tmux server is not answering. Try again in a moment.');
  const pane = panes.findLast((one) => taskIdOf(one) === taskId);
  return pane ? tmux.attachArgv(pane.sessionId) : null;
}

type Range = { cwd: string; env: NodeJS.ProcessEnv; revisions: string[] };

/** The commits in a range for which a push would be held. */
export const attributedCommits = ({ cwd, env, revisions }: Range): Promise<AttributedCommit[]> =>
  findAttributed(new Git(cwd, buildEnvironment(env)), ['--end-of-options', ...revisions]);
