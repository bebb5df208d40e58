/** The words that Steward's sentences share, and why a card waits or a command is refused. */
import type { Hold } from './account.ts';
import type { Verb } from './board.ts';
import type { Halt } from './queue.ts';
import type { AgentName } from './settings.ts';
import type { Failure, Hindrance, TaskStatus } from './task.ts';

const GIST_CHARS = 200;

/** The start of a long text, on one line. */
export function gistOf(text: string): string {
  const characters = [...text.replace(/[\s\p{Cc}]+/gu, ' ').trim()];
  return characters.length > GIST_CHARS ? `${characters.slice(0, GIST_CHARS - 1).join('')}…` : characters.join('');
}

export const AGENT_WORDS: Record<AgentName, string> = { claude: 'Claude Code', codex: 'Codex', glm: 'GLM' };

/** Stands in for a question that the agent asked in prose, since its words are session content. */
export const PROSE_QUESTION =
  'The agent ended its turn with a question. Read it in its terminal, and answer there or here.';

/** Said of an unknown screen until, or unless, the small model says better. */
export const UNKNOWN_SCREEN = 'The session shows a screen that no rule describes.';

export const FAILURE_WORDS: Record<Failure['cause'], string> = {
  worktree_failed: 'could not get the code',
  setup_failed: 'set-up failed',
  launch_failed: 'the agent did not start',
  unavailable: 'the agent was unavailable',
  session_died: 'the session died',
  push_failed: 'push failed',
  contract_refused: 'contract refused',
  contract_moved: 'the contract has changed',
  gate_could_not_run: 'a gate could not run',
  no_verdict: 'a review gave no verdict',
  breaker: 'a breaker tripped',
  violation: 'contract violated',
};

const HOW_TO_GET: Record<AgentName, string> = {
  claude: 'Claude Code is not on the runner’s PATH. Install it with `npm install -g @anthropic-ai/claude-code`',
  codex: 'Codex is not on the runner’s PATH. Install it with `npm install -g @openai/codex`',
  glm: 'GLM needs Claude Code on the runner’s PATH, and `glm` in runner.yaml with a token file that can be read. Set that up',
};

/** The one instruction that lets a checkout's queued cards start. */
export function describeHindrance(hindrance: Hindrance, path: string, agent: AgentName): string {
  switch (hindrance) {
    case 'untrusted':
      return `${AGENT_WORDS[agent]} does not trust this repository yet. Run \`${agent}\` once in ${path} and accept; queued cards then start by themselves.`;
    case 'agent_missing':
      return `${HOW_TO_GET[agent]}; queued cards then start by themselves.`;
    case 'repository_missing':
      return `There is no repository at ${path} any more. Put it back, or correct its path in runner.yaml.`;
  }
}

/** "Queued · Codex is at its usage limit" */
export function describeHold({ kind }: Hold, agent: AgentName): string {
  const why = { limited: 'is at its usage limit', logged_out: 'is logged out', reserve: 'is down to your reserve' };
  return `Queued · ${AGENT_WORDS[agent]} ${why[kind]}`;
}

export const HALT_WORDS: Record<Halt, string> = {
  paused: 'the project is paused',
  budget_spent: 'the daily budget is spent',
  ceiling_spent: 'the daily ceiling is spent',
};

const VERB_WORDS: Record<Verb, string> = {
  run: 'run',
  edit: 'edited',
  answer: 'answered',
  feedback: 'given feedback',
  retry: 'retried',
  stop: 'stopped',
  done: 'marked done',
  cancel: 'cancelled',
  delete: 'deleted',
  continue: 'continued',
  note: 'given a note',
  confirm: 'confirmed',
  reject: 'rejected',
  open_pull_request: 'given a pull request',
  approve: 'approved',
  grant: 'granted more',
};

const STATUS_WORDS: Partial<Record<TaskStatus, string>> = {
  draft: 'a draft',
  waiting: 'waiting on a person',
  review: 'in review',
};

export const describeRefusal = (verb: Verb, status: TaskStatus): string =>
  status === VERB_WORDS[verb]
    ? `This card is ${status} already.`
    : `This card is ${STATUS_WORDS[status] ?? status}, so it cannot be ${VERB_WORDS[verb]}.`;
