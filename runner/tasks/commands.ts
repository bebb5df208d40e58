/** Applies people's commands to tasks. A command that is repeated does nothing, and a stale one is refused. */

import {
  addNote,
  admit,
  answer,
  approve,
  changeRound,
  changeTask,
  close,
  confirm,
  describeRefusal,
  editTask,
  FORGE_LIMITS,
  forgeAtRun,
  grantMore,
  hasLeft,
  type Instant,
  LIMITS,
  lastRound,
  liveRound,
  NEVER_ADMITTED,
  propose,
  rejectWork,
  requestRound,
  statusOf,
  stop,
  type Task,
  verbsFor,
} from '@steward/core';
import { type Command, verbOf } from '@steward/protocol';
import { takeTask } from '../moving/take.ts';
import type { Parts } from '../parts.ts';
import { countSession, usedBy } from '../proving/use.ts';
import { adoptSlot } from '../slots/adoption.ts';

type Refusal = string;

const MOVED_ON: Refusal = 'The card moved on before this reached its runner. Look at it again.';

const NOTES_ARE_FULL: Refusal = `This card has ${LIMITS.notesPerTask} notes, which is the limit. Edit its brief instead.`;

function withCommentsSent(task: Task, comments: string[]): Task {
  const { pullRequest: pull, sentComments } = task.forge;
  const pullRequest = pull && { ...pull, newComments: Math.max(pull.newComments - comments.length, 0) };
  const sent = [...sentComments, ...comments].slice(-FORGE_LIMITS.sentComments);
  return { ...task, forge: { ...task.forge, pullRequest, sentComments: sent } };
}

function follow(parts: Parts, task: Task, command: Command, at: Instant): Task | Refusal {
  const { order, by } = command;
  if ('round' in order && order.round !== task.rounds.length) return MOVED_ON;
  const addsNote =
    order.verb === 'note' || ('note' in order && order.note && order.verb !== 'cancel' && !task.proposed);
  if (addsNote && task.notes.length >= LIMITS.notesPerTask) return NOTES_ARE_FULL;
  if (['feedback', 'retry', 'grant'].includes(order.verb) && task.rounds.length >= LIMITS.roundsPerTask) {
    return `This card has had ${LIMITS.roundsPerTask} rounds, which is the limit. Make a new card.`;
  }
  switch (order.verb) {
    case 'continue':
      return (
        changeRound(task, order.round, 'continued', { at, by }, ({ owed }) => ({
          owed: owed ?? 'continue',
          continuedAt: at,
        })) ?? MOVED_ON
      );
    case 'run':
    case 'propose':
    case 'adopt':
    case 'move':
      return describeRefusal('run', statusOf(task));
    case 'confirm':
      return confirm({ ...task, forge: forgeAtRun(task.forge, parts.settings.of(task.projectId)) }, by, at);
    case 'reject':
      if (order.tree) return rejectWork(task, order.tree, order.note, { at, by }) ?? MOVED_ON;
      return task.proposed ? close(task, 'rejected', { at, by }, order.note) : MOVED_ON;
    case 'approve':
      return approve(task, order.tree, { at, by }) ?? MOVED_ON;
    case 'grant':
      return grantMore(task, order, usedBy(parts, task), { at, by });
    case 'note':
      return addNote(task, { text: order.text, by, at });
    case 'edit':
      if (task.procedure && (order.fields.brief ?? task.brief) !== task.brief)
        return `Its brief is the procedure ${task.procedure.name}, which only runner.yaml can change. Add a note instead.`;
      return editTask(task, order.fields, { at, by });
    case 'answer':
      if (order.question !== liveRound(task)?.questions.length) return MOVED_ON;
      return answer(task, order.round, { text: order.text, by, at }) ?? MOVED_ON;
    case 'link': {
      const forge = { ...task.forge, issue: order.issue, owesIssue: false };
      return changeTask(task, order.issue ? 'issue_linked' : 'issue_unlinked', { at, by }, { forge });
    }
    case 'open_pull_request':
      return changeTask(task, 'noted', { at, by }, { forge: { ...task.forge, owesPullRequest: 'asked' } });
    case 'send_back':
      return follow(
        parts,
        withCommentsSent(task, order.comments),
        { ...command, order: { ...order, verb: 'feedback' } },
        at,
      );
    case 'feedback':
    case 'retry': {
      const notes = order.verb === 'retry' && order.note ? [...task.notes, { text: order.note, by, at }] : task.notes;
      const feedback = order.verb === 'feedback' ? order.text : null;
      return requestRound({ ...task, notes }, { cause: order.verb, by, at, feedback });
    }
    case 'stop':
      return stop(task, { at, by });
    case 'done':
      return close(task, 'marked_done', { at, by });
    case 'cancel':
      return close(task, 'cancelled', { at, by }, order.note);
  }
}

async function admitCard(parts: Parts, runnerId: string, command: Command): Promise<Refusal | null> {
  const { order, taskId: id, projectId, by } = command;
  if (order.verb === 'adopt') return adoptSlot(parts, runnerId, command, order);
  if (order.verb !== 'run' && order.verb !== 'propose') return NEVER_ADMITTED;
  if (!parts.config.checkoutOf(projectId)) return `This project has no checkout in ${parts.home.config}.`;
  const worktreePath = parts.home.worktree(id);
  const admission = { id, projectId, runnerId, number: order.number, commandId: command.id, worktreePath };
  const admitted = { ...admit(admission, order.fields, by, Date.now()), ...(order.owner && { owner: order.owner }) };
  const forge = { ...admitted.forge, issue: order.issue ?? null };
  await parts.tasks.create(
    order.verb === 'propose'
      ? propose({ ...admitted, forge })
      : { ...admitted, forge: forgeAtRun(forge, parts.settings.of(projectId)) },
  );
  return null;
}

async function apply(parts: Parts, runnerId: string, command: Command): Promise<Refusal | null> {
  const known = parts.tasks.get(command.taskId);
  if (known?.commandId === command.id) return null;
  if (command.expiresAt !== null && Date.now() > command.expiresAt) {
    return 'This waited too long for its runner, and was not carried out. Do it again if you still want it.';
  }
  if (command.order.verb === 'move') return takeTask(parts, runnerId, command, command.order);
  if (!known) return admitCard(parts, runnerId, command);
  if (hasLeft(known))
    return `This card has moved to ${known.moves.at(-1)?.to}. If it does not show there, move it again.`;

  const slotId = lastRound(known)?.slotId;
  if (['retry', 'feedback'].includes(command.order.verb) && slotId && parts.slots.fateOf(slotId) === 'alive') {
    return 'Its session is still running in its own terminal. Adopt it again from Fleet, or exit it first.';
  }

  if (['stop', 'cancel', 'done'].includes(command.order.verb)) await countSession(parts, known.id);
  let refusal: Refusal | null = null;
  await parts.tasks.update(known.id, (task) => {
    const verb = verbOf(command.order);
    const allowed = verbsFor(task, parts.incidents.live(task.id)).includes(verb);
    const result = allowed ? follow(parts, task, command, Date.now()) : describeRefusal(verb, statusOf(task));
    if (typeof result !== 'string') return { ...result, commandId: command.id };
    refusal = result;
    return null;
  });
  return refusal;
}

/** If this throws, the command stays unanswered and is sent again. */
export async function handleCommand(parts: Parts, runnerId: string, command: Command): Promise<void> {
  const earlier = parts.journal.state.commands.get(command.id);
  const refusal = earlier === undefined ? await apply(parts, runnerId, command) : earlier;
  parts.journal.append({ type: 'command_handled', commandId: command.id, refusal });
}
