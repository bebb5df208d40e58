import {
  admit,
  adopt,
  belongsToOrchestrator,
  type CardFields,
  close,
  lastRound,
  liveRound,
  statusOf,
  type Task,
} from '@steward/core';
import type { Command } from '@steward/protocol';
import { Git } from '../host/git.ts';
import type { Parts } from '../parts.ts';

type Order = { number: number; fields: CardFields; slotId: string };

/** Makes a slot the first round of a new task, and returns why not if it cannot be. The session is not touched. */
export async function adoptSlot(
  parts: Parts,
  runnerId: string,
  command: Command,
  { number, fields, slotId }: Order,
): Promise<string | null> {
  const { taskId: id, projectId } = command;
  const watched = parts.slots.find(slotId);
  const settings = parts.settings.of(projectId);
  if (watched?.slot.projectId !== projectId) return 'That session has ended.';
  const { slot, sessionId } = watched;
  if (belongsToOrchestrator(slot, settings))
    return `${slot.session} matches the project’s slot pattern, so it belongs to an orchestrator.`;
  const adopter = parts.tasks.all().find((task) => liveRound(task)?.slotId === slotId);
  if (adopter) return `That session is card #${adopter.number} already.`;

  const branch = (await new Git(slot.folder, parts.env).ask(['symbolic-ref', '--quiet', '--short', 'HEAD'])) ?? 'HEAD';
  const admitted = admit(
    { id, projectId, runnerId, number, commandId: command.id, worktreePath: slot.folder },
    fields,
    command.by,
    Date.now(),
  );
  await parts.tasks.create(adopt(admitted, { slotId, agent: slot.agent, sessionId, branch }, settings));
  // A card that released this session has nothing left to wait for.
  const note = `Its session was adopted again, as #${number}.`;
  const releasedIt = (task: Task): boolean => statusOf(task) === 'blocked' && lastRound(task)?.slotId === slotId;
  for (const earlier of parts.tasks.all().filter(releasedIt)) {
    await parts.tasks.update(earlier.id, (task) =>
      releasedIt(task) ? close(task, 'cancelled', { at: Date.now(), by: command.by }, note) : null,
    );
  }
  return null;
}
