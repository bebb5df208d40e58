/** The agents in their panes. They outlive the runner, and keep their own count of all that was done to them. */
import type { ActionName, Progress, Reading } from '@steward/core';
import type { Pane } from '../../runner/host/pane.ts';
import { tagOf } from '../../runner/rounds/session.ts';
import { clock, now } from './clock.ts';
import { chance, pick } from './dice.ts';
import { trace } from './trace.ts';

/** On every screen, to show where session content goes. */
export const CONTENT = 'what-the-pane-says';

export const SCREENS = {
  work: { state: 'working', reason: null, mayType: false },
  rest: { state: 'idle', reason: null, mayType: true },
  esc: { state: 'interrupted', reason: null, mayType: true },
  error: { state: 'api_error', reason: 'server_error', retryable: true, mayType: true },
  logout: { state: 'api_error', reason: 'login_needed', retryable: false, mayType: true },
  limit: { state: 'quota', reason: 'usage_limit', resetsAt: null, mayType: true },
  permission: { state: 'permission_prompt', reason: 'permission_prompt', mayType: false },
  question: { state: 'question', reason: 'question', mayType: false },
  survey: { state: 'dialog', reason: 'survey', dismissKey: '0', mayType: false },
  menu: { state: 'dialog', reason: 'unlisted_dialog', dismissKey: null, mayType: false },
  garbage: { state: 'unknown', reason: null, mayType: false },
} satisfies Record<string, Partial<Reading>>;

type Screen = keyof typeof SCREENS;
export type Move = Screen | 'die' | 'exit';

const ENDS_TURN: Move[] = ['rest', 'esc', 'error', 'logout', 'limit'];

export const sessions = new Map<string, AgentSession>();

export class AgentSession {
  screen: Screen = 'work';
  draft = '';
  pid = 1;
  fate: 'alive' | 'killed' | 'exited' | 'closed' = 'alive';
  readonly suffered: Partial<Record<ActionName, number>> = {};
  /** Since it last changed. */
  escalations = 0;
  /** From when a runner that works has had this screen to tell of. */
  waitsSinceMs = clock.elapsedMs;
  progress: Progress = {
    ...{ sessionId: null, promptedAt: now(), movedAt: null, turnEndedAt: null },
    ...{ interrupted: false, exited: false, endsWithQuestion: false, fingerprint: '' },
  };

  constructor(
    readonly taskId: string,
    /** What it tends to do next. Few habits make the same trouble come back, which is what reaches a limit. */
    private readonly habits: Move[],
  ) {}

  get pane(): Pane {
    const { taskId, pid, fate } = this;
    const ending = { exitCode: fate === 'exited' ? 0 : null, signal: fate === 'killed' ? '9' : null };
    return {
      id: taskId,
      tag: tagOf(taskId, 1),
      pid,
      dead: fate !== 'alive',
      keySecond: 0,
      width: 80,
      ...ending,
    } as Pane;
  }

  get text(): string {
    return [CONTENT, this.screen, this.progress.fingerprint, this.draft].join('\n');
  }

  make(move: Move): void {
    if (this.fate !== 'alive') return;
    trace('agent', `${this.taskId}: ${move}`);
    Object.assign(this, { escalations: 0, waitsSinceMs: clock.elapsedMs });
    if (move === 'die' || move === 'exit') {
      this.fate = move === 'die' ? 'killed' : 'exited';
      return;
    }
    this.screen = move;
    this.progress = {
      ...this.progress,
      ...(move === 'work' && { movedAt: now(), interrupted: false }),
      ...(move === 'esc' && { interrupted: true }),
      ...(ENDS_TURN.includes(move) && { turnEndedAt: now() }),
      fingerprint: `${now()} ${move}`,
    };
  }

  goOn(): void {
    if (this.screen === 'esc' && chance(0.5)) this.make('die');
    else this.make(this.screen !== 'work' && chance(0.4) ? 'work' : pick(this.habits));
  }

  prompt(): void {
    Object.assign(this, { screen: 'work', draft: '', escalations: 0 });
    this.progress = { ...this.progress, promptedAt: now(), fingerprint: `${now()} prompt` };
  }
}
