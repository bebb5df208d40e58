/** What a stream shows: one round of a task, or a slot. Only the first can give a person a hand. */
import { liveRound } from '@steward/core';
import type { StreamOpening } from '@steward/protocol';
import type { Pane } from '../host/pane.ts';
import { Tmux } from '../host/tmux.ts';
import type { Parts } from '../parts.ts';
import { asPerson, type PersonsHand } from '../rounds/hands.ts';
import { tagOf } from '../rounds/session.ts';

export type Subject = {
  /** The same for all who watch the same thing. */
  key: string;
  isLive(): boolean;
  /** Null while it has no pane, as when a round is starting. */
  locate(): Promise<{ tmux: Tmux; pane: Pane } | null>;
  holder(): string | null;
  /** Null for one who may only watch. It gives no hand while the round has no session. */
  reach: (() => PersonsHand | null) | null;
};

function slotSubject({ slots, env }: Parts, projectId: string, slotId: string): Subject {
  return {
    key: `slot ${slotId}`,
    isLive: () => slots.find(slotId)?.slot.projectId === projectId,
    async locate() {
      const watched = slots.find(slotId);
      return watched?.pane ? { tmux: new Tmux(watched.slot.socket, env), pane: watched.pane } : null;
    },
    holder: () => null,
    reach: null,
  };
}

function roundSubject(parts: Parts, projectId: string, taskId: string, operator: string | null): Subject {
  function liveNumber(): number | undefined {
    const task = parts.tasks.get(taskId);
    return task?.projectId === projectId ? liveRound(task)?.number : undefined;
  }
  const round = liveNumber();
  const session = () => [parts.sessions.get(taskId)].find((one) => one?.round === round);
  function reach(by: string): PersonsHand | null {
    const hand = asPerson(parts, taskId, by);
    return 'refusal' in hand ? null : hand;
  }
  return {
    key: tagOf(taskId, round ?? 0),
    isLive: () => round !== undefined && liveNumber() === round,
    async locate() {
      const own = session();
      const pane = await own?.findPane();
      return own && pane ? { tmux: own.tmux, pane } : null;
    },
    holder: () => session()?.holder?.by ?? null,
    reach: operator === null ? null : () => reach(operator),
  };
}

export const subjectOf = (parts: Parts, { projectId, subject }: StreamOpening): Subject =>
  'slotId' in subject
    ? slotSubject(parts, projectId, subject.slotId)
    : roundSubject(parts, projectId, subject.taskId, subject.operator);
