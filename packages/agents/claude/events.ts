/**
 * Hooks and the transcript tell the same story, and either may be missing, so both are turned into one list of events.
 * Every reading depends only on the newest event of each kind, which is all that a follower has to keep.
 */
import type { Evidence, Instant } from '@steward/core';
import { type HookPayload, hookPayload, SYNTHETIC_MODEL, type TranscriptRecord, transcriptRecord } from './formats.ts';

type Happening =
  /** `started`: a process or a cleared conversation. `woken`: a turn that no prompt began. */
  | { kind: 'started' | 'exited' | 'prompted' | 'woken' | 'moved' | 'subagent_moved' | 'interrupted' }
  /** `answered`: the model's last words of a turn. `summed_up`: the transcript's note that a turn is over. */
  | { kind: 'answered'; reply: string | undefined }
  | { kind: 'summed_up' }
  | { kind: 'stopped'; reply: string | undefined; hasTasks: boolean; wakesAt: Instant | null }
  | { kind: 'scheduled'; wakesAt: Instant }
  | { kind: 'requested'; isQuestion: boolean }
  | { kind: 'failed'; text: string; code?: string; resetsAt?: Instant };

export type SessionEvent = Happening & { at: Instant; sessionId?: string };
export type EventKind = SessionEvent['kind'];
export type Hook = { at: Instant; payload: HookPayload };

const TOOL_HOOKS = ['PreToolUse', 'PostToolUse', 'PostToolUseFailure'];
const CLEAN_EXITS = ['prompt_input_exit', 'logout'];
const TASK_REPORT = '<task-notification>';
/** The CLI shortens a long prompt where it lists scheduled ones. */
const COMPARED_CHARS = 100;

function promptKind(prompt: string, lastStop: HookPayload | undefined): 'prompted' | 'woken' {
  const start = prompt.slice(0, COMPARED_CHARS);
  const isScheduled = lastStop?.session_crons?.some((cron) => cron.prompt?.slice(0, COMPARED_CHARS) === start);
  return isScheduled || prompt.startsWith(TASK_REPORT) ? 'woken' : 'prompted';
}

function hookHappening(hook: HookPayload, lastStop: HookPayload | undefined): Happening | null {
  const name = hook.hook_event_name;
  if (name === 'PermissionRequest') return { kind: 'requested', isQuestion: hook.tool_name === 'AskUserQuestion' };
  if (TOOL_HOOKS.includes(name)) return hook.is_interrupt ? null : { kind: hook.agent_id ? 'subagent_moved' : 'moved' };
  if (hook.agent_id) return null;
  switch (name) {
    case 'SessionStart':
      return hook.source === 'compact' ? null : { kind: 'started' };
    case 'SessionEnd':
      return CLEAN_EXITS.includes(hook.reason ?? '') ? { kind: 'exited' } : null;
    case 'UserPromptSubmit':
      return { kind: promptKind(hook.prompt ?? '', lastStop) };
    case 'Interrupt':
      return (hook.source ?? 'user') === 'user' ? { kind: 'interrupted' } : null;
    case 'StopFailure':
      return { kind: 'failed', text: hook.last_assistant_message ?? '', code: hook.error };
    case 'Stop': {
      const times = (hook.session_crons ?? []).flatMap((cron) => cron.next_fire_at ?? []);
      const hasTasks = Boolean(hook.background_tasks?.length);
      const wakesAt = times.length > 0 ? Math.max(...times) : null;
      return { kind: 'stopped', reply: hook.last_assistant_message, hasTasks, wakesAt };
    }
    default:
      return null;
  }
}

/** The event of each hook, or null, in the same order. */
export function hookEvents(hooks: Hook[]): (SessionEvent | null)[] {
  let lastStop: HookPayload | undefined;
  return hooks.map(({ at, payload }) => {
    const happening = hookHappening(payload, lastStop);
    if (happening?.kind === 'stopped') lastStop = payload;
    return happening && { ...happening, at, sessionId: payload.session_id };
  });
}

function assistantHappening(record: TranscriptRecord, text: string): Happening | null {
  if (record.isApiErrorMessage) {
    if (record.apiError !== 'usage_limit_reached') return { kind: 'failed', text, code: record.error };
    const resetsAt = record.quotaLimits?.resetsAt;
    return { kind: 'failed', text, code: 'usage_limit', resetsAt: resetsAt && resetsAt * 1000 };
  }
  if (record.message?.model === SYNTHETIC_MODEL) return null;
  if (record.message?.stop_reason !== 'end_turn') return { kind: 'moved' };
  return { kind: 'answered', reply: record.message.content?.findLast(({ type }) => type === 'text')?.text };
}

function userHappening(record: TranscriptRecord, text: string): Happening | null {
  if (record.message?.content?.some(({ type }) => type === 'tool_result')) {
    const wakesAt = record.toolUseResult?.scheduledFor ?? record.toolUseResult?.nextFireAt;
    if (wakesAt) return { kind: 'scheduled', wakesAt };
    return record.toolDenialKind ? null : { kind: 'moved' };
  }
  if (record.promptSource === 'system' || text.startsWith(TASK_REPORT)) return { kind: 'woken' };
  if (record.origin?.kind === 'human') return { kind: 'prompted' };
  if (text.startsWith('[Request interrupted by user')) return { kind: 'interrupted' };
  if (text.startsWith('<command-name>/clear<')) return { kind: 'started' };
  const isLocal = record.isMeta || record.isCompactSummary || /^<(?:command|local-command|bash)-/.test(text);
  return isLocal ? null : { kind: 'prompted' };
}

function recordHappening(record: TranscriptRecord): Happening | null {
  const text = record.message?.content?.find(({ type }) => type === 'text')?.text ?? '';
  switch (record.type) {
    case 'assistant':
      return assistantHappening(record, text);
    case 'user':
      return userHappening(record, text);
    case 'system':
      return record.subtype === 'turn_duration' ? { kind: 'summed_up' } : null;
    case 'attachment':
      return record.attachment?.commandMode === 'prompt' ? { kind: 'prompted' } : null;
  }
}

export function recordEvent(record: TranscriptRecord): SessionEvent | null {
  const happening = recordHappening(record);
  const at = Date.parse(record.timestamp);
  if (!record.isSidechain) return happening && { ...happening, at, sessionId: record.sessionId };
  return happening?.kind === 'moved' || happening?.kind === 'answered' ? { kind: 'subagent_moved', at } : null;
}

/** Everything that the evidence tells, oldest first. */
export function eventsOf({ hooks = [], records = [] }: Evidence): SessionEvent[] {
  const parsedHooks = hooks.flatMap(({ at, payload }) => {
    const { data } = hookPayload.safeParse(payload);
    return data && Date.parse(at) ? [{ at: Date.parse(at), payload: data }] : [];
  });
  const parsedRecords = records.flatMap((record) => transcriptRecord.safeParse(record).data ?? []);
  return [...parsedRecords.map(recordEvent), ...hookEvents(parsedHooks)]
    .filter((event) => event !== null)
    .sort((a, b) => a.at - b.at);
}

export function newest<Kind extends EventKind>(
  events: SessionEvent[],
  ...kinds: Kind[]
): (SessionEvent & { kind: Kind }) | undefined {
  return events.findLast((event): event is SessionEvent & { kind: Kind } => kinds.some((kind) => kind === event.kind));
}
