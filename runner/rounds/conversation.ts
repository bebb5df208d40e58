/** Keeps a round's record and its conversation in step: what the agent is owed, and what happened in its terminal. */
import {
  answer,
  asksInProse,
  changeRound,
  continueStands,
  denialIn,
  hearNotes,
  isAfter,
  LIMITS,
  openQuestion,
  PROSE_QUESTION,
  type Round,
  type Sight,
  type Task,
} from '@steward/core';
import { replaceFile } from '../host/files.ts';
import type { Pane } from '../host/pane.ts';
import type { Look } from '../watch/observer.ts';
import { typeLine } from './keys.ts';
import { type Message, notesMessage, owedMessage } from './lines.ts';
import type { Session } from './session.ts';

const afterAnyTurn = ({ reading }: Look): boolean => reading.mayType;

const afterAGoodTurn = ({ reading, progress }: Look): boolean =>
  reading.mayType && !progress.interrupted && (reading.state === 'idle' || reading.state === 'background');

/**
 * Says it only while the conversation stands where it was `seen`. Returns whether any key was sent: an abandoned line is
 * in the input box for whoever comes to look, and counts.
 */
async function say(
  session: Session,
  pane: Pane,
  message: Message,
  seen: Look,
  isSafe: (look: Look) => boolean,
): Promise<boolean> {
  if (message.file) replaceFile(message.file.path, message.file.content);
  const isUnchanged = (look: Look): boolean =>
    isSafe(look) &&
    look.progress.promptedAt === seen.progress.promptedAt &&
    look.progress.movedAt === seen.progress.movedAt;
  return (await typeLine(session, pane, message.line, isUnchanged)) !== 'untouched';
}

/** A note waits while a question is open, where it would pass for the answer. `finish` gives any that are left. */
export async function passOnNotes(
  session: Session,
  pane: Pane,
  task: Task,
  round: Round,
  look: Look,
): Promise<boolean> {
  const { home, tasks, incidents } = session.parts;
  const incident = incidents.live(task.id);
  const denial = incident && denialIn(incident);
  // A note that follows a person's Deny says what to do instead, which is what the interrupted agent waits for.
  const isSafe = denial && isAfter(task.notes.at(-1)?.at ?? null, denial.at) ? afterAnyTurn : afterAGoodTurn;
  if (round.phase !== 'working' || round.owed || look.progress.endsWithQuestion || !isSafe(look)) return false;
  const message = notesMessage(task, home.round(task.id, round.number));
  if (!message || !(await say(session, pane, message, look, isSafe))) return false;
  await tasks.update(task.id, (latest) => hearNotes(latest, task.notes.length, Date.now()));
  return true;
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
  const message = owedMessage(task, session.parts.home.round(task.id, round.number), look.progress.promptedAt);
  // A person's answer or Continue goes into any turn that has ended. Steward's own request waits for one that ended well.
  const isSafe = owed === 'answer' || owed === 'continue' ? afterAnyTurn : afterAGoodTurn;
  const at = Date.now();
  if (!message || !isSafe(look) || !(await say(session, pane, message, look, isSafe))) return false;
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
  const { promptedAt, movedAt, sessionId } = progress;
  const question = openQuestion(task);
  // A question in prose is also over when the agent goes on by itself, as after a background task.
  const wentOnAt = Math.max(promptedAt ?? 0, question?.inProse ? (movedAt ?? 0) : 0);
  if (question && wentOnAt > question.askedAt) {
    await parts.tasks.update(task.id, (latest) =>
      openQuestion(latest) === question ? answer(latest, round.number, { text: null, by: null, at: wentOnAt }) : null,
    );
  }
  if (sessionId && sessionId !== round.sessionId) {
    await parts.tasks.update(task.id, (latest) =>
      changeRound(latest, round.number, 'noted', { at: Date.now(), by: null }, () => ({ sessionId })),
    );
  }
}

export async function dropStaleContinue({ parts }: Session, task: Task, seen: Round, sight: Sight): Promise<void> {
  const isStale = (round: Round): boolean =>
    round.owed === 'continue' && !continueStands(round, parts.incidents.live(task.id), sight);
  if (!isStale(seen)) return;
  await parts.tasks.update(task.id, (latest) =>
    changeRound(latest, seen.number, 'noted', { at: Date.now(), by: null }, (round) =>
      isStale(round) ? { owed: null } : null,
    ),
  );
}

/** Puts a round whose turn ended with a question in the same place as one that called `ask`. */
export async function noticeProseQuestion(
  { parts, observer }: Session,
  task: Task,
  seen: Round,
  look: Look,
  sight: Sight,
): Promise<void> {
  const settings = parts.settings.of(task.projectId);
  const asks = (round: Round): boolean =>
    round.questions.length < LIMITS.questionsPerRound && asksInProse(round, sight, settings);
  if (!asks(seen)) return;
  const at = Date.now();
  const question = {
    text: PROSE_QUESTION,
    askedAt: at,
    answer: null,
    inProse: true,
    excerpt: observer.detailsOf(look).excerpt ?? null,
  };
  await parts.tasks.update(task.id, (latest) =>
    changeRound(latest, seen.number, 'asked', { at, by: null }, (round) =>
      asks(round) ? { phase: 'asking', questions: [...round.questions, question] } : null,
    ),
  );
}
