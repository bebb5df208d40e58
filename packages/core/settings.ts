export const AGENT_NAMES = ['claude'] as const;
export type AgentName = (typeof AGENT_NAMES)[number];

export const PERMISSION_MODES = ['manual', 'acceptEdits', 'auto', 'plan', 'dontAsk', 'bypassPermissions'] as const;
export type PermissionMode = (typeof PERMISSION_MODES)[number];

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
  shipContent: boolean;
  publish: 'branch';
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
  shipContent: false,
  publish: 'branch',
  agent: 'claude',
  model: null,
  permissionMode: null,
};
