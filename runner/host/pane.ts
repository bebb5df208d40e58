/** What tmux is asked about each pane. */
import type { PaneFacts } from '@steward/core';

export const TAG = '@steward_round';

/** The title comes last, because it is the only field that a program can fill with anything. */
const FIELDS = [
  TAG,
  'pid',
  'session_id',
  'pane_id',
  'pane_pid',
  'pane_dead',
  'pane_dead_status',
  'pane_dead_signal',
  'pane_in_mode',
  'session_attached',
  'session_activity',
  'window_active',
  'pane_active',
  'window_index',
  'pane_index',
  'window_activity',
  'pane_width',
  'pane_height',
  'cursor_x',
  'cursor_y',
  'session_name',
  'pane_current_command',
  'pane_title',
] as const;
export const FORMAT = FIELDS.map((field) => `#{${field}}`).join('\t');
/** tmux asks the system for each pane's command, which a listing every second can do without. */
export const LISTING_FORMAT = FORMAT.replace('#{pane_current_command}', '');

/** 1 when `synchronize-panes` would copy a key for this pane to others. */
export const SHARES_KEYS = '#{&&:#{pane_synchronized},#{!=:#{window_panes},1}}';

export type Pane = PaneFacts & {
  /** Names the round that was started in it; empty for a pane that a person opened beside one. */
  tag: string;
  /** Pane ids restart with the server, so they mean something only beside its pid. */
  serverPid: number;
  sessionId: string;
  id: string;
  pid: number;
  /** Both are null while the pane lives, and until tmux has collected its status. */
  exitCode: number | null;
  signal: string | null;
  attached: boolean;
  /** When a person who is looking at this very pane last pressed a key, in whole seconds. 0 when nobody is. */
  keySecond: number;
  sessionName: string;
  /** `session:window.pane` */
  target: string;
  /** When its window last had output, in whole seconds. */
  outputSecond: number;
};

export function parsePane(line: string): Pane {
  const values = line.split('\t');
  const text = (field: (typeof FIELDS)[number]): string => values[FIELDS.indexOf(field)] ?? '';
  const number = (field: (typeof FIELDS)[number]): number => Number(text(field));
  return {
    tag: text(TAG),
    serverPid: number('pid'),
    sessionId: text('session_id'),
    id: text('pane_id'),
    pid: number('pane_pid'),
    dead: text('pane_dead') === '1',
    exitCode: text('pane_dead_status') === '' ? null : number('pane_dead_status'),
    signal: text('pane_dead_signal') || null,
    inMode: number('pane_in_mode') > 0,
    attached: number('session_attached') > 0,
    keySecond:
      number('session_attached') && number('window_active') && number('pane_active') && number('session_activity'),
    sessionName: text('session_name'),
    target: `${text('session_name')}:${text('window_index')}.${text('pane_index')}`,
    outputSecond: number('window_activity'),
    width: number('pane_width'),
    height: number('pane_height'),
    cursorX: number('cursor_x'),
    cursorY: number('cursor_y'),
    command: text('pane_current_command'),
    title: text('pane_title'),
  };
}
