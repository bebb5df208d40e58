/** What the Fleet page works out from its rows. */
import { AGENT_WORDS, quoteWord } from '@steward/core';
import type { SessionView } from '@steward/protocol';

export const SESSION_TYPES = ['round', 'slot', 'run'] as const;

export type Filters = { project?: string; search?: string; type?: SessionView['type']; stuck: boolean };

export const needsYou = ({ chip }: SessionView): boolean => chip.tone === 'needs_you';
export const isStuck = (session: SessionView): boolean => needsYou(session) || session.chip.tone === 'steward';

function wordsOf({ name, task, agent, runner, chip, pane, run }: SessionView): string {
  const words = [task && `#${task.number}`, name, agent && AGENT_WORDS[agent], runner.name, chip.text];
  return [...words, pane?.target, pane?.folder, run?.program].join('\n').toLowerCase();
}

export function fits(session: SessionView, { project, search = '', type, stuck }: Filters): boolean {
  if (project && project !== session.project.name) return false;
  if ((type && type !== session.type) || (stuck && !isStuck(session))) return false;
  const words = wordsOf(session);
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => words.includes(word));
}

/** The pane is named by its id, which holds when its session is renamed or its windows are renumbered. */
export const attachCommand = ({ socket, id }: NonNullable<SessionView['pane']>): string =>
  `tmux -S ${quoteWord(socket)} attach -t ${quoteWord(id)}`;
