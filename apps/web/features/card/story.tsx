/** A card's story: what the card itself records in full, and from Activity the rest. */
import { AGENT_WORDS, describeSpend, FAILURE_WORDS, isStop } from '@steward/core';
import type { ActivityView, CardDetail, IncidentView, RoundView } from '@steward/protocol';
import {
  Check,
  CircleAlert,
  Dot,
  Flag,
  type LucideIcon,
  MessageCircleQuestion,
  MessageSquare,
  Play,
  User,
  Wrench,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { Markdown } from '../../ui/markdown.tsx';
import { Output, Sentence } from '../../ui/text.tsx';
import { stepsOf } from './incidents.tsx';
import { describeCandidate, FailureAccount } from './need.tsx';

export type Moment = {
  at: string;
  icon: LucideIcon;
  text: ReactNode;
  /** A name for one that starts a chapter. */
  name?: string;
  aside?: string | null;
  body?: ReactNode;
};

const CAUSE_WORDS: Record<RoundView['cause'], string> = {
  run: 'Run',
  retry: 'Retried',
  feedback: 'Sent back',
  adopt: 'Adopted',
  grant: 'Granted more',
  move: 'Moved here',
  fallback: 'Passed to the next agent',
};

function questionMoments({ text, askedAt, excerpt, answer }: RoundView['questions'][number]): Moment[] {
  const body = (
    <>
      <Markdown text={text} />
      {excerpt && <Output label="The end of the pane" text={excerpt} />}
    </>
  );
  const asked = { at: askedAt, icon: MessageCircleQuestion, text: 'The agent asked', body };
  if (!answer) return [asked];
  const who = answer.by ? `${answer.by} answered` : 'Answered in the terminal';
  return [
    asked,
    { at: answer.at, icon: MessageSquare, text: who, body: answer.text && <Markdown text={answer.text} /> },
  ];
}

function endingMoments({ endedAt: at, failure, candidate }: RoundView): Moment[] {
  if (!at) return [];
  const moments: Moment[] = [];
  if (candidate) {
    // Activity's next line says what became of finished work.
    const aside = candidate.publication === null ? describeCandidate(candidate) : null;
    moments.push({ at, icon: Flag, text: 'The agent finished', aside, body: <Markdown text={candidate.summary} /> });
  }
  if (failure) {
    const text = `Failed: ${FAILURE_WORDS[failure.cause]}`;
    moments.push({ at, icon: CircleAlert, text, body: <FailureAccount failure={failure} /> });
  }
  return moments;
}

function roundMoments(card: CardDetail, round: RoundView): Moment[] {
  const spend = card.spend.rounds.find(({ number }) => number === round.number);
  const name = `Round ${round.number}`;
  const facts = [
    `${CAUSE_WORDS[round.cause]} by ${round.by}`,
    AGENT_WORDS[round.agent],
    round.model,
    spend && describeSpend(spend),
  ];
  const body = round.feedback && <Markdown text={round.feedback} />;
  return [
    { at: round.startedAt, icon: Play, name, text: name, aside: facts.filter(Boolean).join(' · '), body },
    ...round.questions.flatMap(questionMoments),
    ...endingMoments(round),
  ];
}

const incidentMoments = (incident: IncidentView): Moment[] =>
  stepsOf(incident).map(({ at, text }, index) => ({
    at,
    icon: index === 0 ? CircleAlert : text.startsWith('Ended') ? Check : Wrench,
    text: index === 0 ? `Stuck: ${(incident.earlier[0] ?? incident).summary}` : text,
  }));

const TOLD_IN_FULL = ['round_started', 'asked', 'answered', 'failed', 'fell_back', 'note_added'];

const isToldInFull = ({ type, event, by }: ActivityView): boolean =>
  type === 'card' ? TOLD_IN_FULL.includes(event) : by === null;

/** Oldest first. */
export function storyOf(card: CardDetail, newestFirst: ActivityView[]): Moment[] {
  const moments: Moment[] = [
    ...card.rounds.flatMap((round) => roundMoments(card, round)),
    ...newestFirst
      .filter((entry) => !isToldInFull(entry))
      .reverse()
      .map(({ at, text, by }) => ({ at, icon: by ? User : Dot, text: <Sentence text={text} />, aside: by })),
    ...card.notes.map(({ at, by, text, heard }) => ({
      ...{ at, icon: MessageSquare, text: `${by} added a note`, body: <Markdown text={text} /> },
      aside: heard ? null : 'Not given to the agent yet',
    })),
    ...card.incidents.filter(({ kind }) => !isStop(kind)).flatMap(incidentMoments),
  ];
  return moments.sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
}
