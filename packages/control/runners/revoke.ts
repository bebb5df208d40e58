/**
 * Revoking ends a runner's token and keeps its cards, for the day it is paired again or they are moved. Removing gives
 * them up. Neither can stop an agent on a host that no longer hears from us. The token's hash stays, so that the runner
 * can be told that it is revoked rather than unknown.
 */
import { type ChangedRunner, taskRecord } from '@steward/protocol';
import type { Caller } from '../access/caller.ts';
import { UNDER_WAY } from '../cards/card.ts';
import { cancelCopy } from '../cards/report.ts';
import { applyAnswer } from '../commands/answers.ts';
import { enqueue } from '../commands/issue.ts';
import type { Control } from '../control.ts';
import { REVOKED } from '../link/links.ts';
import { takeOff } from '../projects/checkouts.ts';
import { Refusal } from '../refusal.ts';
import type { Store } from '../store.ts';
import { changeRunner, counted, projectsOn, recordRunnerActivity } from './change.ts';
import { type RunnerRow, requireApart } from './find.ts';

/** A card that was on its way there stays where it was: in the backlog, or on its runner. Returns how many. */
async function turnBack(tx: Store, { id: runnerId, name }: RunnerRow): Promise<number> {
  const pending = await tx.command.findMany({
    where: { runnerId, handledAt: null, card: { OR: [{ status: 'draft' }, { runnerId: { not: runnerId } }] } },
    orderBy: { seq: 'asc' },
  });
  const refusal = `${name} was revoked before it took this card.`;
  for (const { id: commandId } of pending) await applyAnswer(tx, runnerId, { commandId, refusal });
  return new Set(pending.map(({ cardId }) => cardId)).size;
}

export async function revokeRunner(
  control: Control,
  caller: Caller,
  input: { runner: string },
): Promise<ChangedRunner> {
  const revoked = await changeRunner(control, caller, input, async (tx, runner) => {
    const { id: runnerId, name } = runner;
    requireApart(control, runner, 'it has no token to revoke. Drain it instead');
    // With a new connection number, a link that is still open can apply nothing, even if it misses the word to close.
    const ended = { revokedAt: runner.revokedAt ?? new Date(), connections: { increment: 1 } };
    await tx.runner.update({ where: { id: runnerId }, data: ended });
    await tx.pairingCode.deleteMany({ where: { runnerId, usedAt: null } });
    if (!runner.revokedAt) await recordRunnerActivity(tx, caller, runnerId, `Runner ${name} revoked`);

    const turned = await turnBack(tx, runner);
    const cards = await tx.card.count({ where: { runnerId, ...UNDER_WAY } });
    const commands = await tx.command.count({ where: { runnerId, handledAt: null } });
    const them = cards === 1 ? 'the card' : 'them';
    return [
      `${name} is revoked: its token no longer works.`,
      cards > 0 &&
        `${counted(cards, 'unfinished card stays', 'unfinished cards stay')} on it. Pair it again or move ${them} to go on, or remove the runner to cancel ${them}.`,
      turned > 0 &&
        `${counted(turned, 'card that was on its way there stays where it was', 'cards that were on their way there stay where they were')}.`,
      commands > 0 && `${counted(commands, 'command waits', 'commands wait')} for it, or for a move.`,
      'Agents that are at work there are not stopped. To clear its host, run `steward uninstall` there.',
    ];
  });
  await control.links.get(revoked.id)?.close(REVOKED);
  control.log.info({ runnerId: revoked.id }, 'A runner was revoked');
  return revoked;
}

export const removeRunner = (control: Control, caller: Caller, input: { runner: string }): Promise<ChangedRunner> =>
  changeRunner(control, caller, input, async (tx, runner) => {
    const { id: runnerId, name } = runner;
    if (!runner.revokedAt) throw new Refusal('CONFLICT', `${name} is not revoked. Revoke it first, or drain it.`);
    await recordRunnerActivity(tx, caller, runnerId, `Runner ${name} removed`);
    await tx.command.updateMany({ where: { runnerId, handledAt: null }, data: { handledAt: new Date() } });
    const cards = await tx.card.findMany({ where: { runnerId, ...UNDER_WAY }, select: { task: true } });
    const [by, note] = [caller.name, `Its runner, ${name}, was removed`];
    for (const task of cards.map((row) => taskRecord.parse(row.task))) {
      await cancelCopy(tx, runner, task, { by, note });
      // So that the task comes to agree with its card, if that host is ever paired again.
      await enqueue(tx, { runnerId, projectId: task.projectId, cardId: task.id, by }, { verb: 'cancel', note });
    }
    for (const projectId of await projectsOn(tx, runnerId)) await takeOff(tx, runner, projectId);
    await tx.pairingCode.deleteMany({ where: { runnerId, usedAt: null } });
    await tx.runner.update({ where: { id: runnerId }, data: { removedAt: new Date(), draining: false } });
    return [
      `${name} is removed, and its checkouts are off their projects.`,
      cards.length > 0 && `${counted(cards.length, 'unfinished card is', 'unfinished cards are')} cancelled.`,
      'Nothing was deleted on its host.',
    ];
  });
