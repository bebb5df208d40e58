/** What waits on a person, finding a card, and filing several at once. */
import { COLUMNS, LIMITS } from '@steward/core';
import { z } from 'zod';
import { cardFields, filledText, isoTime } from '../fields.ts';
import { inProject, projectRef, route, runnerChoice, taskRef } from './route.ts';
import { cardView, incidentView, sessionView } from './views/index.ts';

export const CARDS_AT_ONCE = 100;
export const CARDS_FOUND = 20;

const wait = z.object({
  /** Names this one wait. The same card with a new question, or in new trouble, has a new key. */
  key: z.string(),
  project: projectRef,
  since: isoTime,
  /** The question, the reason, the start of a proposal's brief, or the agent's summary of work in review. */
  text: z.string(),
});

const inboxItem = z.discriminatedUnion('type', [
  wait.extend({
    type: z.literal('card'),
    card: cardView,
    /** The open question, as an answer names it. */
    asked: z.object({ round: z.number(), question: z.number() }).nullable(),
    incident: incidentView.nullable(),
  }),
  wait.extend({ type: z.literal('session'), session: sessionView, incident: incidentView }),
  wait.extend({ type: z.literal('budget'), incident: incidentView }),
  /** A host that is silent or low on disk. It is listed once, under the first of the reader's projects there. */
  wait.extend({ type: z.literal('runner'), incident: incidentView }),
  /** A probe, a target or other standing work. One whose repair is proposed is listed as that card instead. */
  wait.extend({ type: z.literal('duty'), incident: incidentView }),
  /** `cards` is how many wait behind it. */
  wait.extend({ type: z.literal('hindrance'), cards: z.number() }),
]);
export type InboxItem = z.output<typeof inboxItem>;

/** The length of `needsYou` is the count that the web app shows everywhere. */
const inboxView = z.object({ needsYou: z.array(inboxItem), review: z.array(inboxItem) });
export type InboxView = z.output<typeof inboxView>;

const foundCard = taskRef.extend({ project: projectRef, column: z.enum(COLUMNS) });
export type FoundCard = z.output<typeof foundCard>;

const severalCards = z.strictObject({
  ...cardFields.omit({ title: true, brief: true }).partial().shape,
  ...inProject.shape,
  runner: runnerChoice.nullish(),
  cards: z
    .array(z.strictObject({ title: cardFields.shape.title, brief: cardFields.shape.brief.default('') }))
    .min(1, 'holds no card')
    .max(CARDS_AT_ONCE, `holds more than ${CARDS_AT_ONCE} cards`),
  draft: z.boolean().default(false),
});
export type SeveralCards = z.output<typeof severalCards>;

export const inboxRoutes = {
  inbox: route('GET', '/inbox', 'List everything that waits on you, longest wait first').output(inboxView),
  cards: {
    search: route('GET', '/search', `Find up to ${CARDS_FOUND} cards by title, number, shop#12 or id`)
      .input(z.object({ query: filledText(LIMITS.titleChars) }))
      .output(z.array(foundCard)),
    createSeveral: route('POST', '/projects/{project}/tasks', 'Create all of these cards or none; run all but drafts')
      .input(severalCards)
      .output(z.array(cardView)),
  },
};
