/** What the runners say, and how often. Every event changes a row: none is a repeat that could be skipped. */
import type { Incident, IncidentChange, Task } from '@steward/core';
import type { RunnerEvent } from '@steward/protocol';
import { apiErrorIn, usageOf } from './records.ts';
import type { Holdings } from './runner.ts';

/** Seeded, so that every run sends the same. */
export function randomFrom(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

export function pick<T>(items: T[], random: () => number): T {
  return items[Math.floor(random() * items.length)] as T;
}

/** Opened, nudged, and resolved. One in ten goes to a person before that. */
function nextOf(known: Incident | undefined, task: Task, random: () => number): [IncidentChange, Incident] {
  const at = Date.now();
  if (!known || known.status === 'resolved') return ['opened', apiErrorIn(task)];
  if (known.actions.length === 0) {
    return ['acted', { ...known, actions: [{ action: 'nudge', occasion: null, at, result: 'attempted', attempt: 1 }] }];
  }
  if (known.status === 'open' && random() < 0.1) {
    return ['escalated', { ...known, status: 'escalated', reason: 'limit_reached', escalatedAt: at }];
  }
  return ['resolved', { ...known, status: 'resolved', resolvedAt: at, resolution: 'moved' }];
}

/** Of 100 events, 60 are usage, 25 a slot's state, 8 a revision of a task, 6 a step of an incident and 1 an allowance. */
export function mixOf(random: () => number): (runner: Holdings) => RunnerEvent {
  const incidents = new Map<string, Incident>();
  return ({ id, tasks, slots }) => {
    const [share, at] = [100 * random(), Date.now()];
    if (share < 60) return { type: 'usage', usage: [usageOf(pick([...tasks, ...slots], random))] };
    if (share < 85) {
      const slot = pick(slots, random);
      Object.assign(slot, { state: slot.state === 'idle' ? 'working' : 'idle', changedAt: at });
      return { type: 'slot', slot: { ...slot } };
    }
    const task = pick(tasks, random);
    if (share < 93) {
      const notes = [...task.notes.slice(-2), { text: 'Mind the old clients too.', by: 'Owner', at }];
      Object.assign(task, { notes, revision: task.revision + 1, change: { kind: 'note_added', at, by: 'Owner' } });
      return { type: 'task', task: { ...task } };
    }
    if (share < 99) {
      const [change, incident] = nextOf(incidents.get(id), task, random);
      incidents.set(id, incident);
      return { type: 'incident', change, incident };
    }
    const allowance = { fiveHour: { usedPercent: Math.round(50 * random()), resetsAt: null }, weekly: null };
    return { type: 'account', account: { agent: 'claude', hold: null, allowance: { ...allowance, reportedAt: at } } };
  };
}
