export const AGENT_NAMES = ['claude', 'codex', 'glm'] as const;
export type AgentName = (typeof AGENT_NAMES)[number];

export const PERMISSION_MODES = ['manual', 'acceptEdits', 'auto', 'plan', 'dontAsk', 'bypassPermissions'] as const;
export type PermissionMode = (typeof PERMISSION_MODES)[number];

export const PUBLISH_MODES = ['branch', 'pull_request', 'direct'] as const;

export const ROLES = ['viewer', 'operator', 'administrator'] as const;
export type Role = (typeof ROLES)[number];

export const hasRole = (role: Role, needed: Role): boolean => ROLES.indexOf(role) >= ROLES.indexOf(needed);

/** A project's settings. A null model or permission mode leaves the choice to the user's own agent settings. */
export type Settings = {
  enabled: boolean;
  silenceMinutes: number;
  /** `HH:MM`, 24-hour. */
  digestTime: string;
  nudge: boolean;
  dismiss: boolean;
  resume: boolean;
  holdPushes: boolean;
  continueAtReset: boolean;
  continueAfterOutage: boolean;
  /** Record what would have been done, and tell a person instead. */
  shadow: boolean;
  /** How long a round may wait on background work before a person is told. */
  backgroundMinutes: number;
  /** New rounds stop when less than this share of an agent's five-hour or weekly allowance is left. */
  reservePercent: number;
  /** Sessions whose tmux name matches this glob belong to an orchestrator. Several are separated by commas. */
  slotPattern: string | null;
  shipContent: boolean;
  /** Each round's transcript is committed to its task's ref. */
  keepTranscripts: boolean;
  publish: (typeof PUBLISH_MODES)[number];
  /** No new round or run starts. Everything else goes on. */
  paused: boolean;
  /** What may be spent in a day. Null is no limit. */
  budgetUsd: number | null;
  budgetTokens: number | null;
  agent: AgentName;
  model: string | null;
  permissionMode: PermissionMode | null;
};

export const DEFAULT_SETTINGS: Settings = {
  enabled: true,
  silenceMinutes: 10,
  digestTime: '09:00',
  nudge: true,
  dismiss: true,
  resume: true,
  holdPushes: true,
  continueAtReset: false,
  continueAfterOutage: false,
  shadow: false,
  backgroundMinutes: 60,
  reservePercent: 0,
  slotPattern: null,
  shipContent: false,
  keepTranscripts: false,
  publish: 'branch',
  paused: false,
  budgetUsd: null,
  budgetTokens: null,
  agent: 'claude',
  model: null,
  permissionMode: null,
};
