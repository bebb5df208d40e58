/** Stands for `@steward/agents` and for starting a CLI. Real screens are read in that package's own tests. */
import type { Capture, Progress, Reading, Task } from '@steward/core';
import { beforeResume } from '../promises.ts';
import { runnerLife } from './life.ts';
import { type AgentSession, SCREENS, sessions } from './sessions.ts';

const rowsOf = ({ screen }: Capture): string[] => screen.split('\n');

export function readCapture(capture: Capture): Reading & { why: string } {
  const [, rule = 'garbage', , draft] = rowsOf(capture);
  const reading = SCREENS[rule as keyof typeof SCREENS];
  return { ...reading, mayType: reading.mayType && !draft, rule, why: rule };
}

export const AGENTS = {
  claude: {
    follow: ({ spender }: { spender: { subjectId: string } }) => ({
      evidence: async () => ({ status: sessions.get(spender.subjectId)?.progress }),
      replies: async () => [],
      onSubscription: async () => false,
      allowance: async () => null,
      wakePaths: () => [],
    }),
    progress: ({ status }: Capture) => status as Progress,
    holdsOnly: (capture: Capture) => SCREENS[rowsOf(capture)[1] as 'work'].mayType && Boolean(rowsOf(capture)[3]),
    request: ({ screen }: Capture) => ({ text: screen, doubts: [], keys: null, occasion: screen }),
  },
};

export const worktreeExists = (): boolean => true;

export async function launch(_: unknown, task: Task): Promise<void> {
  runnerLife.spend();
  const session = sessions.get(task.id) as AgentSession;
  beforeResume(session);
  Object.assign(session, { fate: 'alive', pid: session.pid + 1 }).prompt();
}
