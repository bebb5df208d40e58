/** Steward's tmux server. It takes the commands that `rounds/keys.ts` writes. */
import type { Pane } from '../../runner/host/pane.ts';
import type { Shown } from '../../runner/watch/screens.ts';
import { beforeKey } from '../promises.ts';
import { chance } from './dice.ts';
import { runnerLife } from './life.ts';
import { type AgentSession, sessions } from './sessions.ts';

const sessionIn = (paneId = ''): AgentSession => sessions.get(paneId) as AgentSession;

export const shownBy = ({ pane, text, fate }: AgentSession): Shown[] =>
  fate === 'closed' ? [] : [{ pane, screen: text }];

function press(session: AgentSession, key: string): void {
  beforeKey(session, key);
  if (key === 'Enter') session.prompt();
  else if (key !== 'paste') session.make(chance(0.7) ? 'work' : 'survey');
  else {
    session.draft = 'a line';
    // The worst moment: an Enter would now approve it.
    if (chance(0.1)) session.make('permission');
  }
}

export const tmux = {
  async capture({ id, pid }: Pane): Promise<Shown | null> {
    runnerLife.spend();
    return shownBy(sessionIn(id)).find(({ pane }) => pane.pid === pid) ?? null;
  },

  async run([, , , paneId, , command = '']: string[]): Promise<{ stdout: string }> {
    runnerLife.spend();
    const session = sessionIn(paneId);
    if (session.fate !== 'alive') return { stdout: '' };
    press(session, /^send-keys -t \S+ (\S+)/.exec(command)?.[1] ?? 'paste');
    return { stdout: 'sent' };
  },

  async close({ id }: Pane): Promise<void> {
    runnerLife.spend();
    sessionIn(id).fate = 'closed';
  },
};
