/** Keeps a round's record and its conversation in step: what the agent is owed, and what happened in its terminal. */
import { answer, changeRound, openQuestion, type Round, type Task } from '@steward/core';
import { replaceFile } from '../host/files.ts';
import type { Pane } from '../host/tmux.ts';
import { typeLine } from './keys.ts';
import { owedMessage } from './lines.ts';
import type { Look, Session } from './session.ts';

/** A person's answer continues any turn that has ended. Steward's own request waits for one that ended well. */
function isSafeMoment(owed: Round['owed'], { reading, progress }: Look): boolean {
  if (!reading.mayType) return false;
  return owed === 'answer' || (!progress.interrupted && (reading.state === 'idle' || reading.state === 'background'));
}

/** Pastes what the agent is owed, if it can be done now. Returns whether any key was sent. */
export async function payWhatIsOwed(
  session: Session,
  pane: Pane,
  task: Task,
  round: Round,
  look: Look,
): Promise<boolean> {
  const { owed } = round;
  const message = owedMessage(task, session.parts.home.round(task.id, round.number));
  if (!message || !isSafeMoment(owed, look)) return false;
  if (message.file) replaceFile(message.file.path, message.file.content);

  const at = Date.now();
  const typed = await typeLine(session, pane, message.line, (fresh) => isSafeMoment(owed, fresh));
  if (typed === 'untouched') return false;
  // An abandoned line is in the input box for whoever comes to look, and is not pasted again.
  await session.parts.tasks.update(task.id, (latest) =>
    changeRound(latest, round.number, 'noted', { at, by: null }, ({ attribution }) => ({
      owed: null,
      attribution: attribution && owed === 'rewrite' ? { ...attribution, toldAt: at, asked: true } : attribution,
    })),
  );
  return true;
}

/** Records an answer that a person typed in the terminal, and the new conversation that `/clear` starts. */
export async function noticeTerminal({ parts }: Session, task: Task, round: Round, { progress }: Look): Promise<void> {
  const { promptedAt, sessionId } = progress;
  const question = openQuestion(task);
  if (question && promptedAt !== null && promptedAt > question.askedAt) {
    await parts.tasks.update(task.id, (latest) =>
      openQuestion(latest) === question ? answer(latest, round.number, { text: null, by: null, at: promptedAt }) : null,
    );
  }
  if (sessionId && sessionId !== round.sessionId) {
    await parts.tasks.update(task.id, (latest) =>
      changeRound(latest, round.number, 'noted', { at: Date.now(), by: null }, () => ({ sessionId })),
    );
  }
}
