import type { AgentBrief } from './brief.ts';
import type { ForgeWork } from './forge.ts';
import type { StopProof } from './govern/proof.ts';
import type { TaskLoop } from './govern/task-loop.ts';
import type { Landing, NotDirect } from './landing.ts';
import type { Move } from './moving.ts';
import type { AgentName, PermissionMode } from './settings.ts';
import type { Origin } from './standing/origin.ts';
import type { ProcedureRun } from './standing/procedure-run.ts';
import type { Instant } from './time.ts';

/** What a person writes on a card. A null choice follows the project's setting. */
export type CardFields = {
  title: string;
  brief: string;
  /** Higher runs first. */
  priority: number;
  agent: AgentName | null;
  model: string | null;
  permissionMode: PermissionMode | null;
};

export const ROUND_CAUSES = ['run', 'retry', 'feedback', 'adopt', 'grant', 'move', 'fallback'] as const;
export const ROUND_PHASES = ['starting', 'working', 'asking', 'verifying', 'ended'] as const;
export const ROUND_OUTCOMES = ['finished', 'stopped', 'exited', 'failed'] as const;
export const FAILURE_CAUSES = [
  'worktree_failed',
  'setup_failed',
  'launch_failed',
  'unavailable',
  'session_died',
  'push_failed',
  'contract_refused',
  'contract_moved',
  'gate_could_not_run',
  'no_verdict',
  'breaker',
  'violation',
] as const;

/** A person's wish for a round. */
export type RoundRequest = { cause: (typeof ROUND_CAUSES)[number]; by: string; at: Instant; feedback: string | null };

export type Failure = {
  cause: (typeof FAILURE_CAUSES)[number];
  /** Steward's own account, or git's, redacted. */
  detail: string;
  /** Session content: what the failed program printed. It leaves the host only where the project ships content. */
  output: string | null;
};

export type Ending = {
  outcome: (typeof ROUND_OUTCOMES)[number];
  at: Instant;
  by: string | null;
  failure: Failure | null;
};

/** `text` and `by` are null when a person answered in the terminal. */
export type Answer = { text: string | null; by: string | null; at: Instant };
export type Question = {
  text: string;
  askedAt: Instant;
  answer: Answer | null;
  /** The agent ended a turn with it instead of calling `ask`, so `text` is Steward's own. */
  inProse: boolean;
  /** Session content: the pane's redacted tail. It leaves the host only where the project ships content. */
  excerpt: string | null;
};

/** The commit that `finish` pinned, and where it went: to its branch on the remote, to a local one, onto the base, or nowhere. */
export const PUBLICATIONS = ['pushed', 'local', 'unchanged', 'landed'] as const;
export type Candidate = {
  commit: string;
  summary: string;
  at: Instant;
  publication: (typeof PUBLICATIONS)[number] | null;
  /** Why it went to its branch, in a project that publishes directly. */
  notDirect?: NotDirect;
};

/** Commits that carried Claude attribution when they were about to be pushed. */
export type Attribution = {
  commits: string[];
  /** False when holding was switched off and the push went out. */
  held: boolean;
  /** When the agent heard of it: at once for its own push, and by a pasted line for the runner's. */
  toldAt: Instant | null;
  /** Whether that line has been pasted. It is pasted once. */
  asked: boolean;
};

export const OWINGS = ['answer', 'rewrite', 'continue', 'repair', 'conflict'] as const;

export type Round = {
  number: number;
  request: RoundRequest;
  startedAt: Instant;
  phase: (typeof ROUND_PHASES)[number];
  agent: AgentName;
  model: string | null;
  permissionMode: PermissionMode | null;
  sessionId: string | null;
  /** The hand-started session that this round is, in place. Null when Steward started it. */
  slotId: string | null;
  questions: Question[];
  /** What the agent has yet to be told, at its next safe moment. An answer that is still owed goes to the next round. */
  owed: (typeof OWINGS)[number] | null;
  /** When a person last pressed Continue. */
  continuedAt: Instant | null;
  attribution: Attribution | null;
  candidate: Candidate | null;
  ending: Ending | null;
};

/** Something that a person adds for the agent, without ending its round. */
export type Note = { text: string; by: string; at: Instant };

export const WORKTREE_STATES = ['none', 'ready', 'kept', 'removed', 'adopted'] as const;

export const TASK_CHANGES = [
  'admitted',
  'proposed',
  'confirmed',
  'rejected',
  'note_added',
  'adopted',
  'continued',
  'edited',
  'round_started',
  'asked',
  'answered',
  'sent_back',
  'conflicted',
  'ack_requested',
  'approved',
  'work_rejected',
  'granted',
  'finished',
  'stopped',
  'exited',
  'failed',
  'retried',
  'fell_back',
  'went_live',
  'feedback',
  'issue_linked',
  'issue_unlinked',
  'issue_created',
  'issue_skipped',
  'pull_request_opened',
  'pull_request_closed',
  'merged',
  'landed',
  'reported',
  'marked_done',
  'cancelled',
  'brief_revised',
  'moved',
  'moved_away',
  'worktree_kept',
  'worktree_removed',
  /** Bookkeeping that is no news to a person. */
  'noted',
] as const;
export type TaskChange = { kind: (typeof TASK_CHANGES)[number]; at: Instant; by: string | null };

export const CLOSINGS = ['merged', 'marked_done', 'cancelled', 'rejected', 'landed', 'reported'] as const;

/** A card that has been admitted to run. Its status is never stored: see `statusOf`. */
export type Task = CardFields & {
  id: string;
  projectId: string;
  runnerId: string;
  /** The card's number in its project. */
  number: number;
  /** Counts the task's commits, so that an older report never replaces a newer one. */
  revision: number;
  /** What this revision changed. */
  change: TaskChange;
  /** The last command that was applied, so that repeating it does nothing. */
  commandId: string;
  admittedAt: Instant;
  branch: string;
  base: { branch: string; commit: string } | null;
  /**
   * `kept` means that the task is over and the worktree holds the only copy of something.
   * An `adopted` one is a person's own folder, which Steward never removes or pushes.
   */
  worktree: { state: (typeof WORKTREE_STATES)[number]; path: string };
  /** Absent when a person filed it. */
  origin?: Origin;
  /** Absent unless it is a run of a procedure. */
  procedure?: ProcedureRun;
  /** The conversation that hears its result. */
  owner?: string;
  /** Goes first, where the card names no agent. Unlike one that it names, it may be fallen back from. */
  preferredAgent?: AgentName;
  /** The targets that have been seen serving its work. */
  liveOn?: string[];
  /** It runs only once a person confirms it. */
  proposed: boolean;
  notes: Note[];
  /** How many of them the agent has been given. */
  notesHeard: number;
  /** The agent's revision of `brief`, which is always a person's. */
  agentBrief: AgentBrief | null;
  /** When a person last changed `brief`. */
  briefEditedAt: Instant | null;
  moves: Move[];
  forge: ForgeWork;
  /** Null where there is no contract, and until the first round has pinned it. */
  loop: TaskLoop | null;
  /** Of its latest stop. */
  proof: StopProof | null;
  /** Its newest outcome commit. Null unless it publishes directly. */
  landing: Landing | null;
  /** The round that waits for a place. */
  next: RoundRequest | null;
  rounds: Round[];
  closed: { as: (typeof CLOSINGS)[number]; at: Instant; by: string | null; note: string | null } | null;
};

export const TASK_STATUSES = [
  'draft',
  'proposed',
  'queued',
  'running',
  'waiting',
  'blocked',
  'review',
  'done',
  'cancelled',
] as const;
export type TaskStatus = (typeof TASK_STATUSES)[number];

export const lastRound = (task: Task): Round | undefined => task.rounds.at(-1);

export function liveRound(task: Task): Round | undefined {
  const round = lastRound(task);
  return round?.phase === 'ended' ? undefined : round;
}

export function openQuestion(task: Task): Question | undefined {
  const round = liveRound(task);
  return round?.phase === 'asking' ? round.questions.at(-1) : undefined;
}

/** The tree that waits for a person's Approve or Reject. */
export const openPause = (task: Task): TaskLoop['pause'] =>
  (liveRound(task)?.phase === 'verifying' && task.loop?.pause) || null;

export const unheardNotes = ({ notes, notesHeard }: Task): Note[] => notes.slice(notesHeard);

export function statusOf(task: Task | null): TaskStatus {
  if (!task) return 'draft';
  if (task.closed) return task.closed.as === 'cancelled' || task.closed.as === 'rejected' ? 'cancelled' : 'done';
  if (task.proposed) return 'proposed';
  if (task.next) return 'queued';
  const round = lastRound(task);
  if (!round) return 'blocked';
  if (round.ending) return round.ending.outcome === 'finished' ? 'review' : 'blocked';
  return round.phase === 'asking' || openPause(task) ? 'waiting' : 'running';
}

/** Why a checkout's queued cards cannot start. Each clears by itself once its cause is gone. */
export const HINDRANCES = ['untrusted', 'agent_missing', 'repository_missing'] as const;
export type Hindrance = (typeof HINDRANCES)[number];
