import type { SessionView } from '@steward/protocol';

const LISTED_CANDIDATES = 10;

export type Found = { session: SessionView } | { refusal: string; mayAppear: boolean };

/** From the most exact way to name a session to the least: its id, its pane's, its target, its window, its tmux session. */
const NAMINGS: ((session: SessionView) => string | undefined)[] = [
  ({ id }) => id,
  ({ pane }) => pane?.id,
  ({ pane }) => pane?.target,
  ({ pane }) => pane?.target.replace(/\.\d+$/, ''),
  ({ pane }) => pane?.target.replace(/:\d+\.\d+$/, ''),
];

function list(sessions: SessionView[]): string {
  const isSpread = new Set(sessions.map(({ runner }) => runner.id)).size > 1;
  const shown = sessions
    .slice(0, LISTED_CANDIDATES)
    .map(({ id, pane, runner }) => `${pane?.target}${isSpread ? ` on ${runner.name}` : ''} (${pane?.id}, id ${id})`);
  const more = sessions.length - shown.length;
  return `${shown.join(', ')}${more > 0 ? ` and ${more} more in \`steward sessions\`` : ''}`;
}

export function findSlot(name: string, sessions: SessionView[]): Found {
  const inPanes = sessions.filter(({ pane, endedAt }) => pane && !endedAt);
  const named = NAMINGS.map((naming) => inPanes.filter((one) => naming(one) === name)).find(({ length }) => length);
  const slots = (named ?? inPanes).filter(({ type }) => type === 'slot');
  const [first, another] = slots;
  if (!named) {
    const next = first
      ? `Choose from: ${list(slots)}.`
      : 'Steward sees none: it finds agents that run in tmux, in a project’s repository.';
    return { refusal: `No slot has this name. ${next}`, mayAppear: true };
  }
  if (!first) return { refusal: `It is card #${named[0]?.task?.number} already.`, mayAppear: false };
  return another
    ? { refusal: `It could mean several. Name one of: ${list(slots)}.`, mayAppear: false }
    : { session: first };
}
