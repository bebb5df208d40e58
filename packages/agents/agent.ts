import type {
  Allowance,
  Capture,
  Effort,
  Evidence,
  Instant,
  PermissionMode,
  Progress,
  Reading,
  Tokens,
} from '@steward/core';
import type { Request } from './request.ts';

export type Environment = Record<string, string>;

export type LaunchRequest = {
  /** The round's folder. The agent may read it, and its hooks report into it. */
  folder: string;
  /** Where the session will work. */
  cwd: string;
  /** A CLI that chooses its own id ignores this unless it resumes. */
  sessionId: string;
  /** Continue the conversation with this id instead of starting one. */
  resume: boolean;
  /** Submitted at once. Without it the session sits idle. */
  prompt: string | null;
  model: string | null;
  effort?: Effort | null;
  permissionMode: PermissionMode | null;
  /** Folders that the agent may read besides its own. */
  readable?: string[];
  /** Whether the agent is told to leave its attribution out of commits. */
  attributionOff: boolean;
  /** Where git writes when the agent commits, for a CLI that confines writes to its working folder. */
  gitFolders?: string[];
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
  /** The files and folders in which a change means news of this session alone. They can change with each `evidence`. */
  wakePaths(): string[];
  /** `pid` is the CLI's process, or null when its pane is gone. */
  evidence(pid: number | null): Promise<Evidence>;
  /** The replies from `since` on, subagents included. Minutes that are long past are left out, whole, once returned. */
  replies(): Promise<Reply[]>;
  /** The subscription's usage, where the CLI has reported it. */
  allowance(): Promise<Allowance | null>;
  /** Whether a subscription pays for this session, as far as the CLI's files say. */
  onSubscription(): Promise<boolean>;
};

export type Followed = {
  /** The round's folder. Null for a session that was started by hand, which has no hooks of Steward's. */
  folder: string | null;
  /** What the conversation was last known as. The CLI's own word, found from its process, goes before it. */
  sessionId: string | null;
  /** Says where the CLI keeps its files. */
  env: Environment;
  /** Usage before this is not this subject's, and is not read. */
  since: Instant;
  /** Set beside a runner that may be following the same round: the round's folder is then left as it is. */
  onlyReads?: boolean;
  /** Makes each change to the round's folder, with the authority of whoever owns it. */
  asOwner?: (change: () => void) => void;
};

/** What a small model said, empty if it failed, and what that cost. */
export type Answer = { text: string; used: Pick<Reply, 'model' | 'tokens'>[] };

/** Asks the CLI's cheapest model, with no tools, hooks or MCP servers, and saves no session. */
export type OneLine = {
  /** The same for two environments in which the CLI talks to the same provider. */
  providerOf(env: Environment): string;
  call(
    instruction: string,
    text: string,
    env: Environment,
  ): { argv: [string, ...string[]]; env: Environment; input: string };
  answerIn(stdout: string): Answer;
};

export type HeadlessRequest = {
  /** A maker edits and runs commands with no prompt. A judge only reads, and takes no settings from the folder. */
  role: 'maker' | 'judge';
  cwd: string;
  /** A CLI that chooses its own id ignores this unless it resumes. */
  sessionId: string;
  resume: boolean;
  prompt: string;
  model: string | null;
  env: Environment;
};

/** One thing that a headless call did. `answer` is its last word, and `failure` why it had none. */
export type Deed = { kind: 'session' | 'says' | 'runs' | 'edits' | 'uses' | 'answer' | 'failure'; text: string };

/** One turn with nobody at the keyboard, which prints JSON lines and keeps the files that `follow` counts. */
export type Headless = {
  call(request: HeadlessRequest): { argv: [string, ...string[]]; env: Environment; input: string };
  deedsIn(line: string): Deed[];
  /** The model that the person's own settings choose, where they say. */
  modelOf(env: Environment): string | null;
};

export type TurnRequest = Pick<LaunchRequest, 'cwd' | 'sessionId' | 'resume' | 'model' | 'effort' | 'tools' | 'env'> & {
  /** Writes one line to the CLI. */
  send(message: object): void;
};

/** `over` comes once, when all that was said has been answered. Its `failure` is the CLI's own account. */
export type TurnEvent =
  { kind: 'session'; id: string } | { kind: 'tool' } | { kind: 'over'; reply: string; failure: string | null };

/**
 * One turn of a conversation, in the CLI's own two-way protocol. It may edit its folder, and whatever else would need
 * somebody's permission is refused.
 */
export type Turn = {
  argv: [string, ...string[]];
  env: Environment;
  /** The first call opens the turn, once the process runs. Later ones steer it. */
  say(text: string): void;
  hear(line: string): TurnEvent[];
};

/** Asks the CLI whether it has a login or a key, which costs no token. */
export type Login = {
  /** What a person runs to log in. */
  command: string;
  call(env: Environment): { argv: [string, ...string[]]; env: Environment };
  /** Null when it cannot be told. */
  isIn(outcome: { exitCode: number | null; stdout: string; stderr: string }, env: Environment): boolean | null;
};

/** All that the runner knows about one agent CLI. */
export type Agent = {
  /** The executable, looked up on PATH. */
  command: string;
  /** Whether a process with this argv is an interactive session of this CLI, and not a headless job or a subcommand. */
  isSession(argv: string[]): boolean;
  read(capture: Capture): Reading;
  /** What a rule of `read` looks for, as one fixed sentence. */
  why(rule: string): string;
  progress(capture: Capture): Progress;
  /** Whether the input box holds exactly this line and nothing covers it, so that Enter would only submit it. */
  holdsOnly(capture: Capture, line: string): boolean;
  /** What the permission prompt on this screen asks, and which keys answer it. */
  request(capture: Capture): Request;
  launch(request: LaunchRequest): Launch;
  follow(session: Followed): Follower;
  /** Absent where the CLI cannot be asked without its tools. */
  oneLine?: OneLine;
  headless: Headless;
  converse(request: TurnRequest): Turn;
  login: Login;
  /** Whether a session in a worktree of this repository would start without the trust dialog. */
  trusts(repository: string, env: Environment): Promise<boolean>;
  /** The file that says what it trusts, and that file's text with this repository in it, or null if it is there already. */
  trusting(repository: string, env: Environment): { file: string; withTrust(text: string): string | null };
  /** The variable that moves the folder of its login, settings and conversations. */
  homeVariable: string;
  /** Whether this conversation exists on disk with at least one prompt. */
  canResume(sessionId: string, env: Environment): Promise<boolean>;
  /** The file that holds this conversation: one JSON record a line, with its `timestamp`. */
  transcriptOf(sessionId: string, env: Environment): Promise<string | null>;
};
