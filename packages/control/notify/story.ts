/** All that one channel may know of a notification, as it stands now. Messages and presses are worked out from it. */
import type { Role, Settings } from '@steward/core';
import type { Channel } from '@steward/db';
import { type Card, loadCards } from '../cards/card.ts';
import { settingsOf } from '../projects/settings.ts';
import type { Store } from '../store.ts';
import type { QuietHours } from './hours.ts';
import { CONCERN_FACTS, type Told, type Wording, wordNotification } from './wording.ts';

/** Whoever a channel speaks to. A project's own channel is offered every button, since each press is checked anyway. */
export type Reader = {
  zone: string | null;
  quietHours: QuietHours | null;
  /** Whether they can press and reply there. */
  answers: boolean;
  projects: { projectId: string; role: Role; muted: boolean }[];
};

export type Story = Wording & {
  cause: string | null;
  concerns: Told[];
  live: Told[];
  cards: Map<string | null, Card>;
  settings: Map<string, Settings>;
};

export async function readerOf(store: Store, { kind, userId, projectId, zone }: Channel): Promise<Reader> {
  const answers = kind === 'telegram';
  if (projectId) {
    return { zone, answers, quietHours: null, projects: [{ projectId, role: 'administrator', muted: false }] };
  }
  const user = await store.user.findUniqueOrThrow({ where: { id: userId ?? '' }, include: { memberships: true } });
  const { quietFrom: from, quietUntil: until } = user;
  return { zone: user.zone, answers, quietHours: from && until ? { from, until } : null, projects: user.memberships };
}

/** Null when none of it is the reader's. What a message said before its project was muted is still kept current. */
export async function loadStory(
  store: Store,
  { projects }: Reader,
  { notificationId, concernIds }: { notificationId: bigint | null; concernIds: bigint[] },
): Promise<Story | null> {
  if (notificationId === null) return null;
  const among = (chosen: Reader['projects']): { in: string[] } => ({ in: chosen.map(({ projectId }) => projectId) });
  const heard = among(projects.filter(({ muted }) => !muted));
  const where = { OR: [{ projectId: heard }, { projectId: among(projects), id: { in: concernIds } }] };
  const notification = await store.notification.findUnique({
    where: { id: notificationId },
    include: { concerns: { ...CONCERN_FACTS, where } },
  });
  const wording = notification && wordNotification(notification.cause, notification.concerns);
  if (!wording) return null;

  const { cause, concerns } = notification;
  const cards = await loadCards(store, { id: { in: concerns.flatMap(({ cardId }) => cardId ?? []) } });
  const rows = await store.project.findMany({ where: { id: { in: concerns.map(({ projectId }) => projectId) } } });
  return {
    ...{ ...wording, cause, concerns },
    live: concerns.filter(({ settled }) => !settled),
    cards: new Map(cards.map((card) => [card.id, card])),
    settings: new Map(rows.map((project) => [project.id, settingsOf(project)])),
  };
}
