import type { Environment } from '@steward/agents';
import type { Logger } from 'pino';
import type { Checkouts } from './checkouts/checkouts.ts';
import type { RunnerConfig } from './checkouts/config.ts';
import type { Home } from './host/home.ts';
import type { Tmux } from './host/tmux.ts';
import type { Journal } from './journal/journal.ts';
import type { SettingsCache } from './link/settings.ts';
import type { TaskRemotes } from './moving/task-remotes.ts';
import type { Forges } from './publish/forges.ts';
import type { Session } from './rounds/session.ts';
import type { ToolAccess } from './rounds/tool-access.ts';
import type { Runs } from './runs/runs.ts';
import type { Slots } from './slots/slots.ts';
import type { SmallModel } from './small-model/small-model.ts';
import type { Budgets } from './spend/budgets.ts';
import type { TaskStore } from './tasks/store.ts';
import type { Installation } from './upgrade/installation.ts';
import type { Upgrades } from './upgrade/upgrades.ts';
import type { Accounts } from './watch/accounts.ts';
import type { Incidents } from './watch/incidents.ts';
import type { Lapses } from './watch/lapses.ts';

/** What the runner's jobs share. */
export type Parts = {
  home: Home;
  env: Environment;
  log: Logger;
  config: RunnerConfig;
  checkouts: Checkouts;
  forges: Forges;
  settings: SettingsCache;
  journal: Journal;
  tasks: TaskStore;
  taskRemotes: TaskRemotes;
  /** The newest session of each task that is watched, by the task's id. */
  sessions: Map<string, Session>;
  incidents: Incidents;
  lapses: Lapses;
  accounts: Accounts;
  budgets: Budgets;
  slots: Slots;
  smallModel: SmallModel;
  runs: Runs;
  installation: Installation;
  upgrades: Upgrades;
  tmux: Tmux;
  tools: ToolAccess;
};
