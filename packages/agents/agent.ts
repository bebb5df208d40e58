import type { Capture, Evidence, Instant, PermissionMode, Progress, Reading, Tokens } from '@steward/core';

export type Environment = Record<string, string>;

export type LaunchRequest = {
  /** The round's folder. The agent may read it, and its hooks report into it. */
  folder: string;
  sessionId: string;
  /** Continue the conversation with this id instead of starting one. */
  resume: boolean;
  /** Submitted at once. Without it the session sits idle. */
  prompt: string | null;
  model: string | null;
  permissionMode: PermissionMode | null;
  /** Whether the agent is told to leave its attribution out of commits. */
  attributionOff: boolean;
  tools: { url: string; token: string };
  /** The runner's environment, already without Steward's own secrets. */
  env: Environment;
};

export type Launch = {
  argv: string[];
  /** The session's whole environment. */
  env: Environment;
  /** Files to write first, by their path relative to the round's folder. They hold no secret. */
  files: Record<string, string>;
};

/** One reply of the model, counted once however often the CLI recorded it. */
export type Reply = { id: string; at: Instant; model: string; tokens: Tokens };

/** Follows the files of one round. It holds no handle, and each call reads only what is new. */
export type Follower = {
  /** The folder in which a new file means news. */
  wakeFolder: string;
  /** `pid` is the CLI's process, or null when its pane is gone. */
  evidence(pid: number | null): Promise<Evidence>;
  /** Every reply so far in the round's conversations, subagents included. A resumed one includes earlier rounds. */
  replies(): Promise<Reply[]>;
};

/** All that the runner knows about one agent CLI. */
export type Agent = {
  /** The executable, looked up on PATH. */
  command: string;
  read(capture: Capture): Reading;
  progress(capture: Capture): Progress;
  /** Whether the input box holds exactly this line and nothing covers it, so that Enter would only submit it. */
  holdsOnly(capture: Capture, line: string): boolean;
  launch(request: LaunchRequest): Launch;
  follow(round: { folder: string; sessionId: string; env: Environment }): Follower;
  /** Whether a session in a worktree of this repository would start without the trust dialog. */
  trusts(repository: string, env: Environment): Promise<boolean>;
  /** Whether this conversation exists on disk with at least one prompt. */
  canResume(sessionId: string, env: Environment): Promise<boolean>;
};
