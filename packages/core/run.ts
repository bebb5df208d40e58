import type { AgentName } from './settings.ts';
import type { Instant } from './time.ts';

/** A headless job that `steward run` watches. Its arguments and output stay on its host. */
export type Run = {
  id: string;
  projectId: string;
  /** The person's label, such as `planner`. */
  kind: string;
  /** The command's name, without its folder or arguments. */
  program: string;
  agent: AgentName | null;
  startedAt: Instant;
  endedAt: Instant | null;
  /** Both are null while it runs, and when it vanished without a word. */
  exitCode: number | null;
  signal: string | null;
};
