/** A notification as a message: one line with a link, and under it only what is needed to act from a phone. */
import { gistOf, type Instant, isStop, lastRound } from '@steward/core';
import { deedsFor } from './buttons.ts';
import { isAboutSpend } from './causes.ts';
import { treeIn } from './concerns.ts';
import { describeAnswer, describeEnding, questionOf } from './endings.ts';
import { describeTime } from './hours.ts';
import type { Button, Line, Message } from './message.ts';
import { askedIn } from './prompts.ts';
import type { Reader, Story } from './story.ts';
import { tailOf } from './tail.ts';
import { countSessions, incidentIn } from './wording.ts';

/** Together with the line, these fit one message in Telegram. */
const QUESTION_CHARS = 2400;
const EXCERPT_CHARS = 1000;
const FOLDED_LINES = 10;
const DOT = ' · ';

export type Setting = { origin: string; reader: Reader; now: Instant };
type Telling = { isReminder: boolean; snoozedUntil: Date | null };

/** The link is on what the line is about, which it names first. */
function linked(text: string, { path, task }: Story, origin: string): Line {
  const subject = task && text.startsWith(task.title + DOT) ? task.title : (text.split(DOT)[0] ?? text);
  return [{ text: subject, href: origin + path }, text.slice(subject.length)];
}

function settledLine(story: Story, origin: string): Line {
  const { word, how } = describeEnding(story);
  return [{ text: word, strong: true }, DOT, ...linked(story.text, story, origin), ` → ${how}`];
}

function detailsOf({ cause, resetsAt, sessions, live }: Story, { reader, now }: Setting): string[] {
  const left = countSessions(live);
  const reset = resetsAt === null ? null : Date.parse(resetsAt);
  return [
    ...(left < sessions && !isAboutSpend(cause) ? [`${left} still stuck`] : []),
    ...(reset === null ? [] : [`${reset > now ? 'resets' : 'reset'} ${describeTime(reset, reader.zone, now)}`]),
  ];
}

/** What is being done about it already, so that a person knows whether to act. */
function progressOf({ live, settings }: Story, { reader, now }: Setting): string[] {
  const { pressedBy, pressedAt } = live.find((each) => each.pressed === 'continue' && each.pressedAt) ?? {};
  const { length: continued } = live.filter((concern) => {
    const incident = incidentIn(concern);
    const hasResetAhead = incident?.kind === 'quota' && incident.taskId !== null && (incident.resetsAt ?? 0) > now;
    const own = settings.get(concern.projectId);
    return hasResetAhead && own?.continueAtReset && !own.shadow;
  });
  const when = pressedAt && describeTime(pressedAt.getTime(), reader.zone, now);
  return [
    ...(when ? [`${pressedBy} pressed Continue (${when}). It has not recovered yet.`] : []),
    ...(continued > 0
      ? [`Steward will continue ${live.length > 1 ? `${continued} of them` : 'it'} after the reset.`]
      : []),
  ];
}

/** The line has only the start of a long question, which is then given in full below it instead. */
function spellOut(line: string, question: string | undefined): [string, ...string[]] {
  const whole = question?.trim();
  const gist = whole && DOT + gistOf(whole);
  if (!gist || gist === DOT + whole || !line.endsWith(gist)) return [line];
  const characters = [...whole];
  const rest = characters.length > QUESTION_CHARS ? '… (the rest is on the card)' : '';
  return [line.slice(0, -gist.length), '', ...(characters.slice(0, QUESTION_CHARS).join('') + rest).split('\n'), ''];
}

/** What a person needs to decide on a stop or a pause, and its one line has no room for. */
function groundsOf({ foremost, cards }: Story): string[] {
  const task = cards.get(foremost.cardId)?.task;
  const round = task && lastRound(task);
  const failure = round?.ending?.failure;
  if (failure && isStop(incidentIn(foremost)?.kind)) return [gistOf(failure.detail)];
  if (!treeIn(foremost.key) || !round?.candidate) return [];
  const { length: edited } = task?.loop?.last?.editedTests ?? [];
  return [`The agent says: ${gistOf(round.candidate.summary)}`, ...(edited > 0 ? ['It edited tests.'] : [])];
}

/** The runner holds content back by the same setting. It is checked again here, since a post can wait. */
function excerptOf(story: Story): string | null {
  const { foremost, sessions, settings } = story;
  if (sessions > 1 || !settings.get(foremost.projectId)?.shipContent) return null;
  const excerpt = (incidentIn(foremost) ?? questionOf(foremost, story))?.excerpt;
  return excerpt?.trim() ? tailOf(excerpt, EXCERPT_CHARS) : null;
}

export function composeMessage(story: Story, { isReminder, snoozedUntil }: Telling, setting: Setting): Message {
  const { origin, reader, now } = setting;
  if (story.settled) return { lines: [settledLine(story, origin)], excerpt: null, buttons: [], silent: true };

  const question = questionOf(story.foremost, story);
  const [line, ...below] = spellOut(story.text, question?.text);
  const role = reader.projects.find(({ projectId }) => projectId === story.foremost.projectId)?.role;
  if (question && reader.answers && role !== 'viewer') below.push('Reply to this message to answer it.');
  const asked = reader.answers ? askedIn(story) : null;
  below.push(...groundsOf(story), ...(asked?.warnings ?? []));
  if (reader.answers) below.push(...progressOf(story, setting));
  if (story.foremost.answeredBy) below.push(`${describeAnswer(story.foremost)}.`);
  if (snoozedUntil) below.push(`Snoozed until ${describeTime(snoozedUntil.getTime(), reader.zone, now)}.`);
  if (below.at(-1) === '') below.pop();

  const opening: Line = isReminder ? [{ text: 'Still waiting', strong: true }, DOT] : [];
  const first = [...opening, ...linked([line, ...detailsOf(story, setting)].join(DOT), story, origin)];
  const choices = asked && role !== 'viewer' ? asked.choices : [];
  const buttons: Button[] = [...choices, ...deedsFor(story, reader), ...(snoozedUntil ? [] : (['snooze'] as const))];
  return {
    lines: [first, ...below.map((text) => (text ? [text] : []))],
    excerpt: asked?.request ?? excerptOf(story),
    buttons: reader.answers ? buttons : [],
    silent: false,
  };
}

/** One quiet message for all the news that came and went before it could be told. */
export function composeFold(stories: Story[], { origin }: Setting): Message {
  const count = stories.length;
  const shown = stories.slice(0, FOLDED_LINES).map((story) => settledLine(story, origin));
  const more = { text: `and ${count - shown.length} more`, href: `${origin}/notifications` };
  const heading = `${count} things came and went before Steward could tell you:`;
  const lines = [[heading], ...shown, ...(count > shown.length ? [[more]] : [])];
  return { lines, excerpt: null, buttons: [], silent: true };
}
