/** The commands that only look. */
import { boardPath, type Column, fleetPath, runnersPath, standingPath } from '@steward/core';
import type { CardView, InboxItem } from '@steward/protocol';
import { UNFINISHED } from '../cards/card.ts';
import { viewCards } from '../cards/views.ts';
import { inboxOf } from '../inbox/inbox.ts';
import type { Line, Span } from '../notify/message.ts';
import { getProject } from '../projects/projects.ts';
import { viewSessions } from '../sessions/views.ts';
import { type Answerer, type Asking, projectsNamed } from './asking.ts';
import { cardLine } from './cards.ts';

const LINES_PER_LIST = 20;
const LISTED_COLUMNS: [Column, string][] = [
  ['needs_you', 'Needs you'],
  ['review', 'Review'],
  ['working', 'Working'],
  ['backlog', 'Backlog'],
];

function list(heading: string, lines: Line[]): Line[] {
  const more = lines.length - LINES_PER_LIST;
  return [
    [{ text: heading, strong: true }],
    ...lines.slice(0, LINES_PER_LIST),
    ...(more > 0 ? [[`and ${more} more`]] : []),
  ];
}

const inColumn = (cards: CardView[], column: Column): CardView[] => cards.filter((card) => card.column === column);

function needLine(asking: Asking, item: InboxItem): Line {
  if (item.type === 'card') return cardLine(asking, item.card);
  const link = (text: string, path: string): Span => ({ text, href: asking.control.origin + path });
  if (item.type === 'session')
    return [link(item.session.name, fleetPath(item.session.id)), ` · ${item.incident.summary}`];
  if (item.type === 'duty')
    return [link(item.incident.subject, standingPath(item.project, item.incident.dutyId)), ` · ${item.text}`];
  if (item.type === 'runner')
    return [link(item.incident.subject, runnersPath(item.incident.hostId)), ` · ${item.text}`];
  return [link(item.project.name, item.type === 'budget' ? '/spend' : boardPath(item.project)), ` · ${item.text}`];
}

export const answerStatus: Answerer = async (asking, name) => {
  const { control, caller } = asking;
  const projects = projectsNamed(asking, name);
  const cards = await viewCards(control.prisma, projects, UNFINISHED);
  const others = (await viewSessions(control, projects)).filter(({ type }) => type !== 'round');
  const needs = (await inboxOf(control, projects)).needsYou.map((item) => needLine(asking, item));

  const summaries: Line[] = [];
  for (const project of projects) {
    const { settings, checkouts } = await getProject(control, caller, { project: project.id });
    const own = cards.filter((card) => card.project.id === project.id);
    const count = (status: CardView['status']): number => own.filter((card) => card.status === status).length;
    const watched = others.filter((session) => session.project.id === project.id && !session.endedAt).length;
    const facts = [
      `${count('running')} running`,
      count('queued') > 0 && `${count('queued')} queued`,
      count('review') > 0 && `${count('review')} in review`,
      watched > 0 && `${watched} more watched`,
      settings.paused && 'paused',
      !settings.enabled && 'Steward is switched off',
      ...checkouts.map(({ runner }) => !runner.connected && `${runner.name} is disconnected`),
    ];
    const link = { text: project.name, href: control.origin + boardPath(project) };
    summaries.push([link, ` · ${facts.filter(Boolean).join(' · ')}`]);
  }
  const heading = needs.length === 0 ? 'Nothing needs you' : `${needs.length} waiting on you`;
  return [...list(heading, needs), [], ...summaries];
};

export const answerTasks: Answerer = async (asking, name) => {
  const cards = await viewCards(asking.control.prisma, projectsNamed(asking, name), UNFINISHED);
  if (cards.length === 0) return [['There are no open cards.']];
  const lists = LISTED_COLUMNS.flatMap(([column, heading]) => {
    const lines = inColumn(cards, column).map((card) => cardLine(asking, card));
    return lines.length > 0 ? [[], ...list(heading, lines)] : [];
  });
  return lists.slice(1);
};
