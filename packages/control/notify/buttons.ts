/** Which buttons apply to a piece of news, and when pressing one is only a repeat. */
import { type Choice, hasRole, type Instant, minutes, type Role } from '@steward/core';
import { verbOf } from '@steward/protocol';
import type { Card } from '../cards/card.ts';
import { standingOf } from '../cards/standing.ts';
import { offerOn } from '../incidents/views.ts';
import { treeIn } from './concerns.ts';
import type { Button } from './message.ts';
import type { Reader, Story } from './story.ts';
import { incidentIn, type Told } from './wording.ts';

/** A session that is continued can stop again for the same reason, which is no news. So a press does not count for ever. */
export const REPEAT_MS = minutes(1);

/** Snooze is about the message, a choice is about one prompt, and the rest are about the cards that it tells of. */
export type Deed = Exclude<Button, 'snooze' | Choice>;
export type CardDeed = Exclude<Deed, 'continue_at_reset'>;

const DEEDS: Deed[] = ['continue', 'continue_at_reset', 'grant', 'retry', 'approve_work', 'confirm', 'reject', 'stop'];
const FOR_A_BURST: Deed[] = ['continue', 'continue_at_reset'];

export const roleFor = (deed: Deed): Role => (deed === 'continue_at_reset' ? 'administrator' : 'operator');

/** The button `approve` answers a permission prompt, so the verb of that name has another. */
export const verbBehind = (deed: CardDeed): Exclude<CardDeed, 'approve_work'> | 'approve' =>
  deed === 'approve_work' ? 'approve' : deed;

function applies(deed: Deed, concern: Told, { cards, settings }: Story): boolean {
  const card = cards.get(concern.cardId);
  if (!card) return false;
  // Only a message that names the tree can decide on it.
  const decides = deed === 'approve_work' || (deed === 'reject' && concern.key !== 'proposed');
  if (decides && !treeIn(concern.key)) return false;
  if (deed !== 'continue_at_reset') return standingOf(card).verbs.includes(verbBehind(deed));
  const incident = incidentIn(concern);
  const own = settings.get(concern.projectId);
  return Boolean(incident && own && offerOn(incident, own) === 'continueAtReset');
}

/** The unsettled concerns that the button would act on. */
export function reachOf(deed: Deed, story: Story): Told[] {
  if (story.sessions > 1 && !FOR_A_BURST.includes(deed)) return [];
  return story.live.filter((concern) => applies(deed, concern, story));
}

export const mayPress = (
  deed: Deed,
  { projectId }: Told,
  projects: Pick<Reader['projects'][0], 'projectId' | 'role'>[],
): boolean => projects.some((own) => own.projectId === projectId && hasRole(own.role, roleFor(deed)));

export const deedsFor = (story: Story, { projects }: Reader): Deed[] =>
  DEEDS.filter((deed) => reachOf(deed, story).some((concern) => mayPress(deed, concern, projects)));

type Press = Pick<Told, 'pressed' | 'pressedBy' | 'pressedAt'>;

/** The press or command that makes this one a repeat. Only Continue leaves room for a different button after it. */
export function forerunnerOf(
  deed: CardDeed,
  { pressed, pressedBy, pressedAt }: Press,
  { pending }: Pick<Card, 'pending'>,
  now: Instant,
): { verb: string; by: string } | null {
  const isFresh = pressedAt !== null && now - pressedAt.getTime() < REPEAT_MS;
  const earlier = [
    ...(isFresh && pressed && pressedBy ? [{ verb: pressed, by: pressedBy }] : []),
    ...pending.map(({ order, by }) => ({ verb: order.verb === 'approve' ? 'approve_work' : verbOf(order), by })),
  ];
  const isDecisive = (verb: string): boolean => verb !== 'continue' && DEEDS.some((each) => each === verb);
  return earlier.find(({ verb }) => verb === deed || isDecisive(verb)) ?? null;
}
