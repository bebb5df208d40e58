/**
 * The promises that are checked on the host, at the very moment that each could be broken. They are judged from what the
 * world saw and from the synced bytes of the journal, with limits that are written out again here.
 */
import type { Action, ActionName, Incident } from '@steward/core';
import { Home } from '../runner/host/home.ts';
import { syncedText } from './world/disk.ts';
import { type AgentSession, CONTENT, SCREENS } from './world/sessions.ts';
import { demand, trace } from './world/trace.ts';

const LIMIT_PER_ROUND = { nudge: 2, resume: 2, dismiss: Number.POSITIVE_INFINITY };

export const HOME = new Home('/steward');

/** The tasks whose Stop the runner has taken. */
export const stopped = new Set<string>();

type Line = { seq: number; state?: { incidents: Incident[] }; event?: { incident?: Incident } };

const syncedLines = (): Line[] =>
  syncedText(HOME.journal)
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));

export const syncedSeq = (): number => Math.max(...syncedLines().map(({ seq }) => seq));

function syncedActions(taskId: string): Action[] {
  const incidents = syncedLines().flatMap(({ state, event }) => state?.incidents ?? event?.incident ?? []);
  const latest = new Map(incidents.map((incident) => [incident.id, incident]));
  return [...latest.values()].flatMap((incident) => (incident.taskId === taskId ? incident.actions : []));
}

function beforeAction(
  { taskId, suffered, progress, fate }: AgentSession,
  name: keyof typeof LIMIT_PER_ROUND & ActionName,
): void {
  const count = (suffered[name] ?? 0) + 1;
  suffered[name] = count;
  trace(name, `${taskId}: number ${count}`);
  const recorded = syncedActions(taskId).filter(({ action }) => action === name).length;
  demand(count <= recorded, `Promise 3: a ${name} was made that is not on disk`);
  demand(count <= LIMIT_PER_ROUND[name], `Promise 3: a third ${name} in one round`);
  const isLeftByPerson = stopped.has(taskId) || fate === 'exited' || (progress.interrupted && name !== 'dismiss');
  demand(!isLeftByPerson, `Promise 4: a ${name} of work that a person stopped, exited or interrupted`);
}

export const beforeResume = (session: AgentSession): void => beforeAction(session, 'resume');

export function beforeKey(session: AgentSession, key: string): void {
  const isTyping = key === 'paste' || key === 'Enter';
  const isAllowed = isTyping ? SCREENS[session.screen].mayType : session.screen === 'survey' && key === '0';
  demand(isAllowed, `Promise 1: ${key} was sent to a screen that showed "${session.screen}"`);
  if (key !== 'Enter') beforeAction(session, isTyping ? 'nudge' : 'dismiss');
}

export function beforeLeavingHost(json: string, mayCarryContent: boolean): void {
  demand(mayCarryContent || !json.includes(CONTENT), 'Promise 5: pane text left a host whose project ships none');
}
