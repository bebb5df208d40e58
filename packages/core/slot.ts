/** A slot is an agent session that Steward does not own. It is observed, and never touched. */
import { CARRY_ON, escalate, type Observation, resolve, type Sight, troubleOf } from './decision.ts';
import type { Incident } from './incident.ts';
import type { Reading } from './reading.ts';
import type { AgentName, Settings } from './settings.ts';
import type { Instant } from './time.ts';
import { afterTrouble, onScreen, overTime, unlessTyping } from './trouble.ts';

export type Slot = {
  /** Follows from its process, so it is the same after a restart of the runner. */
  id: string;
  projectId: string;
  agent: AgentName;
  /** Its tmux session's name. */
  session: string;
  /** `session:window.pane`, and the pane's id such as `%3`, as a person would name it to tmux. */
  target: string;
  paneId: string;
  socket: string;
  folder: string;
  state: Reading['state'];
  foundAt: Instant;
  /** When `state` last changed. */
  changedAt: Instant;
  endedAt: Instant | null;
  /** The task whose round it is, while it is adopted. */
  taskId: string | null;
};

/** `pattern` holds globs, separated by commas, in which `*` is any text and `?` any one character. */
export function belongsToOrchestrator({ session }: Pick<Slot, 'session'>, { slotPattern }: Settings): boolean {
  return (slotPattern ?? '').split(',').some((glob) => glob.trim() !== '' && matches([...glob.trim()], [...session]));
}

/** `ends[n]` says whether the glob so far can stand for the first n characters, which takes no backtracking. */
function matches(glob: string[], name: string[]): boolean {
  let ends = [true, ...name.map(() => false)];
  for (const sign of glob) {
    const first = ends.indexOf(true);
    const before = ends;
    ends = before.map((_, n) =>
      sign === '*' ? first >= 0 && n >= first : before[n - 1] === true && (sign === '?' || sign === name[n - 1]),
    );
  }
  return ends.at(-1) === true;
}

/** A slot that ended its turn is idle, not stuck, unless it ended it with a question. */
export function observeSlot(incident: Incident | null, sight: Sight, settings: Settings, now: Instant): Observation {
  if (!settings.enabled) return incident ? resolve('switched_off') : CARRY_ON;
  const { reading, progress } = sight;
  const asks = reading.state === 'idle' && progress.endsWithQuestion;
  const seen = onScreen(sight, settings, now) ?? (asks ? escalate(troubleOf('question', 'asked_in_prose')) : null);
  return unlessTyping(
    seen ?? (incident && afterTrouble(incident, sight, true)) ?? overTime(sight, settings, true) ?? CARRY_ON,
    sight,
  );
}

/** Without hooks an exit looks like a signal, so only an end in the middle of a turn, with nobody there, is a death. */
export function afterSlotEnded(
  last: Pick<Sight, 'reading' | 'typing'> | null,
  exitedCleanly: boolean,
  settings: Settings,
): Observation {
  const died = settings.enabled && last?.reading.state === 'working' && !last.typing && !exitedCleanly;
  return died ? escalate(troubleOf('session_ended', 'died')) : resolve('session_over');
}
