/** What a made-up runner reports. Everything passes through the link's schemas on its way out. */
import { type Incident, NO_FORGE_WORK, type Round, type Slot, type Task, type Usage } from '@steward/core';
import type { CheckoutRecord, Vitals } from '@steward/protocol';

export const MODEL = 'claude-sonnet-4-5';

export function checkoutIn(projectId: string): CheckoutRecord {
  const place = { projectId, path: `/code/${projectId}`, remote: null, baseBranch: 'main' };
  return { ...place, setup: ['npm ci'], copy: ['.env'], allowDirect: false, forge: null, hindrances: [] };
}

function workingRound(at: number): Round {
  return {
    ...{ number: 1, phase: 'working', startedAt: at, request: { cause: 'run', by: 'Owner', at, feedback: null } },
    ...{ agent: 'claude', model: MODEL, permissionMode: null, sessionId: crypto.randomUUID(), slotId: null },
    ...{ ending: null, candidate: null, attribution: null, continuedAt: null, owed: null, questions: [] },
  };
}

export function workingTask(projectId: string, runnerId: string, number: number): Task {
  const [id, at] = [`${projectId}-card-${number}`, Date.now()];
  return {
    ...{ id, projectId, runnerId, number, title: `Rework part ${number} of ${projectId}`, priority: 0 },
    ...{ brief: 'Make it so, and test it. '.repeat(40), agent: null, model: null, permissionMode: null },
    ...{ revision: 1, change: { kind: 'round_started', at, by: null }, commandId: `run-${id}`, admittedAt: at },
    ...{ branch: `steward/${number}`, base: { branch: 'main', commit: 'a'.repeat(40) } },
    ...{ worktree: { state: 'ready', path: `/work/${id}` }, rounds: [workingRound(at)], next: null, closed: null },
    ...{ forge: NO_FORGE_WORK, notes: [], notesHeard: 0, moves: [], proposed: false },
    ...{ briefEditedAt: null, agentBrief: null, landing: null, proof: null, loop: null },
  };
}

/** Its agent has finished, and it waits for review, or has been merged. */
export function finishedTask(task: Task, merged: boolean): Task {
  const at = Date.now();
  const summary = 'Reworked it, and added tests. '.repeat(10);
  const round: Round = {
    ...{ ...workingRound(at), phase: 'ended', ending: { outcome: 'finished', at, by: null, failure: null } },
    candidate: { commit: 'b'.repeat(40), summary, at, publication: null },
  };
  return { ...task, rounds: [round], closed: merged ? { as: 'merged', at, by: null, note: null } : null };
}

export function workingSlot(projectId: string, id: string): Slot {
  const at = Date.now();
  return {
    ...{ id, projectId, agent: 'claude', state: 'working', session: id, target: `${id}:0.0`, paneId: '%1' },
    ...{ folder: `/code/${projectId}`, socket: '/tmp/tmux/default', foundAt: at, changedAt: at },
    ...{ taskId: null, endedAt: null },
  };
}

export function apiErrorIn({ id: taskId, projectId }: Task): Incident {
  const at = Date.now();
  return {
    ...{ id: crypto.randomUUID(), projectId, taskId, round: 1, slotId: null, runId: null, agent: 'claude' },
    ...{ status: 'open', kind: 'api_error', reason: 'server_error', since: at, openedAt: at, atDiscovery: false },
    ...{ actions: [], earlier: [], resetsAt: null, resolution: null, resolvedAt: null, escalatedAt: null },
    ...{ excerpt: null, note: null, evidence: null },
  };
}

export function usageOf({ id, projectId }: { id: string; projectId: string }): Usage {
  const now = Date.now();
  const sinceMinute = now % 60_000;
  const tokens = { input: 10, output: sinceMinute, cacheRead: 10 * sinceMinute, cacheWrite5m: 500, cacheWrite1h: 0 };
  return { projectId, subjectId: id, round: 1, model: MODEL, minute: now - sinceMinute, tokens };
}

export function vitalsOf(host: string, projectIds: string[]): Vitals {
  return {
    ...{ host, projectIds, platform: 'linux x64', agents: [{ agent: 'claude', version: '2.1.0' }] },
    ...{ archive: null, service: null, failedUpgrade: null, configProblem: null, load: { average: 1, cores: 8 } },
    versions: { steward: '0.1.0', node: process.versions.node, tmux: '3.4', git: '2.43.0' },
    rounds: { running: 5, queued: 0, atOnce: 5 },
    disk: { freeBytes: 2 ** 38, totalBytes: 2 ** 39 },
  };
}
