/** What follows when a live round's agent is gone: a clean exit ends the round, and a death may be resumed. */
import {
  afterDeath,
  awaitsItsTurn,
  changeRound,
  describeReason,
  ended,
  excerpt,
  isSpendHalt,
  type Round,
  type Task,
} from '@steward/core';
import { readIfPresent, replaceFile } from '../host/files.ts';
import { messageOf } from '../host/problem.ts';
import type { Parts } from '../parts.ts';
import { failRound } from '../rounds/failure.ts';
import { type FirstWords, launch } from '../rounds/launch.ts';
import { worktreeExists } from '../rounds/worktree.ts';
import { aboutRound, type Details } from './incidents.ts';
import type { Look } from './observer.ts';

/** A program that catches a signal exits with this plus its number. */
const SIGNAL_EXIT = 128;
const SCREEN_CHARS = 16_000;

function firstWords(round: Round, wasPrompted: boolean): FirstWords {
  if (round.phase === 'asking' || round.owed) return 'nothing';
  return wasPrompted ? 'continue' : 'opening';
}

export async function afterSessionEnded(
  parts: Parts,
  task: Task,
  round: Round,
  look: Look,
  details: () => Details,
): Promise<void> {
  const { pane, progress, capture } = look;
  const exitCode = pane?.exitCode ?? null;
  if (progress.exited || exitCode === 0) {
    const stamp = { at: Date.now(), by: null };
    await parts.tasks.update(task.id, (latest) =>
      changeRound(latest, round.number, 'exited', stamp, () => ended('exited', stamp)),
    );
    return;
  }

  const wasPrompted = progress.promptedAt !== null && progress.promptedAt >= round.startedAt;
  if (!wasPrompted && exitCode !== null && exitCode < SIGNAL_EXIT) {
    const log = parts.home.agentLog(task.id, round.number);
    const output = excerpt(`${capture.screen}\n${readIfPresent(log) ?? ''}`, SCREEN_CHARS);
    replaceFile(log, output);
    const detail = `The agent exited with ${exitCode} before it took its prompt. What it printed is in ${log}.`;
    return failRound(parts, task, round.number, { cause: 'launch_failed', detail, output });
  }

  const held = Boolean(parts.sessions.get(task.id)?.holder);
  // Nothing is awaited from here to the record, so no two rounds take the same turn.
  const queued = awaitsItsTurn(task.id, parts.journal.state.incidents.values(), Date.now());
  const facts = { interrupted: progress.interrupted, worktreeExists: worktreeExists(task), held, queued };
  const subject = parts.incidents.subject(task, round, parts.budgets.spentIn(task.projectId));
  const decision = afterDeath(subject, facts, parts.settings.of(task.projectId));
  parts.incidents.record(aboutRound(task, round), decision, details);
  // The round stays live, and is resumed once it is its turn, its terminal is released, or there is budget again.
  if (decision.verdict === 'wait') return;
  if (decision.verdict === 'escalate' && isSpendHalt(decision.trouble.reason)) return;
  if (decision.verdict !== 'act') {
    const why = 'trouble' in decision ? describeReason(decision.trouble) : 'Steward is switched off in this project';
    return failRound(parts, task, round.number, {
      cause: 'session_died',
      detail: round.slotId ? 'It was started by hand, so only you can resume it.' : `It was not resumed: ${why}.`,
      output: null,
    });
  }
  try {
    await launch(parts, task, round, firstWords(round, wasPrompted), pane);
    parts.incidents.confirm(task.id, 'succeeded');
  } catch (error) {
    parts.incidents.confirm(task.id, 'failed');
    parts.log.warn({ taskId: task.id, cause: messageOf(error) }, 'could not resume a session');
  }
}
