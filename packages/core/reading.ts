import type { AgentName } from './settings.ts';
import type { Instant } from './time.ts';

export type PaneFacts = {
  title: string;
  command: string;
  dead: boolean;
  inMode: boolean;
  width: number;
  height: number;
  cursorX?: number;
  cursorY?: number;
};

/** What an agent CLI wrote about its own session. These are the CLI's internals, so they stay untyped until read. */
export type Evidence = {
  status?: unknown;
  records?: unknown[];
  hooks?: { at: string; payload: unknown }[];
};

/** What a pane and its files show at one moment. */
export type Capture = Evidence & {
  agent: AgentName;
  now: string;
  timeZone: string;
  /** The output of `capture-pane -p -e`. */
  screen: string;
  pane?: PaneFacts;
};

export const API_ERROR_REASONS = [
  'server_error',
  'network_error',
  'cut_off',
  'rate_limited',
  'login_needed',
  'prompt_too_long',
  'model_not_found',
  'request_rejected',
] as const;
export const QUOTA_REASONS = ['usage_limit', 'credit_spent'] as const;
export const DIALOG_REASONS = ['survey', 'read_only_panel', 'trust_dialog', 'unlisted_dialog'] as const;

/** The only keys that close a listed dialog, by their tmux names. */
export type DismissKey = 'Escape' | '0';

type Meaning =
  | { state: 'working' | 'background' | 'idle' | 'interrupted' | 'session_ended'; reason: null }
  /** `screen_rule` is a match of one of the person's own rules. */
  | { state: 'unknown'; reason: 'screen_rule' | null }
  | { state: 'question'; reason: 'question' }
  | { state: 'permission_prompt'; reason: 'permission_prompt' }
  | { state: 'dialog'; reason: (typeof DIALOG_REASONS)[number]; dismissKey: DismissKey | null }
  | { state: 'api_error'; reason: (typeof API_ERROR_REASONS)[number]; retryable: boolean }
  | { state: 'quota'; reason: (typeof QUOTA_REASONS)[number]; resetsAt: Instant | null };

export const STATES = [
  'working',
  'background',
  'idle',
  'interrupted',
  'question',
  'permission_prompt',
  'dialog',
  'api_error',
  'quota',
  'session_ended',
  'unknown',
] as const satisfies Meaning['state'][];

/** The state that a capture means. It holds no text from the session. */
export type Reading = Meaning & {
  /** The name of the rule that matched. */
  rule: string;
  /** A pasted line and Enter would start a new turn and do nothing else. Not while a CLI may yet go on by itself. */
  mayType: boolean;
};

/** When the main conversation last did each thing, by the CLI's own records. Null where they do not say. */
export type Progress = {
  /** The newest session id: `/clear` changes it. */
  sessionId: string | null;
  /** A prompt was submitted. A background task's report and a scheduled wake-up are not prompts. */
  promptedAt: Instant | null;
  /** The model answered or a tool ran. An error, a retry and a prompt are not movement. */
  movedAt: Instant | null;
  /** A turn ended, in any way. */
  turnEndedAt: Instant | null;
  /** A person interrupted the last turn and has not prompted since. Known even after the session died. */
  interrupted: boolean;
  /** The CLI said that a person exited it. */
  exited: boolean;
  /** The last turn ended well, with a question to the person in prose. */
  endsWithQuestion: boolean;
  /** Changes when the conversation on screen does, and not for a spinner, a timer, a retry count or a draft. */
  fingerprint: string;
};

export type Tokens = { input: number; output: number; cacheRead: number; cacheWrite5m: number; cacheWrite1h: number };

/** What one task, slot or run used of one model in one minute. Reporting it again replaces it. */
export type Usage = {
  projectId: string;
  subjectId: string;
  /** 0 outside a round: for a slot, a run and the small model. */
  round: number;
  model: string;
  minute: Instant;
  tokens: Tokens;
  /** It was paid for by a subscription, and not by the token. */
  subscription?: boolean;
};
