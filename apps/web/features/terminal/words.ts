import type { Chip } from '@steward/core';
import { TERMINAL_LIMITS, type TerminalEnd, type TerminalStatus } from '@steward/protocol';

const PANE_WORDS: Record<Exclude<TerminalStatus['pane'], 'live'>, string> = {
  waiting: 'Waiting for the agent’s pane.',
  dead: 'The agent has ended. This is its last screen.',
  scrolling: 'The pane is in tmux’s copy mode on the host, and takes no keys until it leaves it.',
  synchronized: 'tmux would copy keys to this window’s other panes, so none are sent. Switch off synchronize-panes.',
};

const neutral = (text: string): Chip => ({ text, tone: 'neutral' });

function describeRights({ holder, isYours, mayControl }: TerminalStatus, isSlot: boolean): string {
  if (isSlot) return 'Steward never sends a slot a key.';
  if (isYours)
    return `Steward’s own actions wait until you release it, or type nothing for ${TERMINAL_LIMITS.idleMinutes} minutes.`;
  if (holder) return 'Steward’s own actions wait until they release it.';
  return mayControl ? 'Watching holds nothing up. Take control to type.' : 'An operator can take control and type.';
}

/** How a terminal stands, as a chip and one line. */
export function describeTerminal(state: TerminalStatus | TerminalEnd | null, isSlot: boolean): [Chip, string] {
  if (!state) return [neutral('Connecting'), ''];
  if (state.say === 'ended') {
    if (state.cause === 'lost') return [{ text: 'Disconnected', tone: 'steward' }, `${state.detail} Trying again.`];
    return [neutral(state.cause === 'over' ? 'Ended' : 'Closed'), state.detail];
  }
  const line = state.pane === 'live' ? describeRights(state, isSlot) : PANE_WORDS[state.pane];
  if (state.isYours) return [neutral('You have control'), line];
  return [neutral(state.holder ? `${state.holder} has control` : 'Read-only'), line];
}
