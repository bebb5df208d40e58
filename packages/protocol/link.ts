/**
 * The link: one WebSocket that a runner opens to the control plane, with its token as a bearer, carrying JSON.
 *
 * The runner says `hello`. The control plane answers `welcome` with the last entry that it applied from that journal,
 * and the runner sends the entries after it, in order, one batch per `ack`. When the runner cannot continue from there
 * (a journal that the control plane does not know, or a gap), it sends a `snapshot` first.
 *
 * Commands are stored, and sent again until a `command_handled` entry answers them. Requests and streams are never
 * stored or retried.
 */
import { INCIDENT_CHANGES, LIMITS, type Verb } from '@steward/core';
import { z } from 'zod';
import { approvalReply, approvalRequest } from './approval.ts';
import { diffReply, diffRequest } from './diff-link.ts';
import { digestReplies, digestRequests, lapseRecord } from './digest-link.ts';
import { cardFields, commit, filledText, heardSettings, hostPath, id, instant, settings, text } from './fields.ts';
import { forgeOrders, forgeReplies, forgeRequests, issueRecord } from './forge.ts';
import { grantFields } from './grant.ts';
import { upgradeReply, upgradeRequest, vitalsMessage } from './host.ts';
import { moveOrder, saveReply, saveRequest } from './moving.ts';
import {
  accountRecord,
  checkoutRecord,
  incidentRecord,
  proposal,
  runRecord,
  slotRecord,
  suggestion,
  taskRecord,
  usageRecord,
} from './records.ts';
import { budgetTerms } from './spend.ts';
import { conversationEvents, sayMessage } from './standing/conversation.ts';
import { dutyEvents, dutyRecord, dutyReply, dutyRequest } from './standing/duty.ts';
import { ownCommandReply, ownCommandRequest } from './standing/operator.ts';
import { streamFromRunner, streamToRunner } from './terminal.ts';

export const LINK_PATH = '/api/v1/link';
export const LINK_VERSION = 1;
export const LINK_MESSAGE_BYTES = 64 * 1024 * 1024;
export const ENTRIES_PER_BATCH = 20;

const count = z.number().int().nonnegative();
const message = filledText(LIMITS.messageChars);
const projectName = text(LIMITS.nameChars);

/** `owner` is the conversation that hears its result. */
const admission = { number: count, fields: cardFields, issue: issueRecord.optional(), owner: id.optional() };

/** `round` is how many rounds the person saw on the card; a command about an earlier round is stale. */
export const order = z.discriminatedUnion('verb', [
  z.object({ verb: z.literal('run'), ...admission }),
  /** Admits a card that waits for a person to confirm it. */
  z.object({ verb: z.literal('propose'), ...admission }),
  z.object({ verb: z.literal('confirm') }),
  /** With `tree`, it ends a pause for review; without, it turns a proposal down. */
  z.object({ verb: z.literal('reject'), note: message.optional(), tree: commit.optional() }),
  z.object({ verb: z.literal('approve'), tree: commit }),
  z.object({ verb: z.literal('grant'), round: count, more: grantFields, note: message.optional() }),
  z.object({ verb: z.literal('note'), text: message }),
  /** Admits a card whose first round is this slot, in place. */
  z.object({ verb: z.literal('adopt'), number: count, fields: cardFields, slotId: id }),
  z.object({ verb: z.literal('continue'), round: count }),
  z.object({ verb: z.literal('edit'), fields: cardFields.partial() }),
  /** `question` counts the round's questions from 1. */
  z.object({ verb: z.literal('answer'), round: count, question: count, text: message }),
  z.object({ verb: z.literal('feedback'), round: count, text: message }),
  z.object({ verb: z.literal('retry'), round: count, note: message.optional() }),
  z.object({ verb: z.literal('done'), round: count }),
  z.object({ verb: z.literal('stop') }),
  z.object({ verb: z.literal('cancel'), note: message.optional() }),
  moveOrder,
  ...forgeOrders,
]);
export type Order = z.output<typeof order>;

/** To a person, adopting or proposing a card is running it, linking or moving it is an edit, and sending it back is feedback. */
export function verbOf({ verb }: Order): Verb {
  if (verb === 'adopt' || verb === 'propose') return 'run';
  if (verb === 'link' || verb === 'move') return 'edit';
  return verb === 'send_back' ? 'feedback' : verb;
}

export const command = z.object({
  id,
  /** Commands are sent and applied in this order. */
  seq: count,
  projectId: id,
  taskId: id,
  /** The name of the person who gave it. */
  by: text(LIMITS.nameChars),
  /** Null for Stop and Cancel, which never expire. */
  expiresAt: instant.nullable(),
  order,
});
export type Command = z.output<typeof command>;

export const runnerEvent = z.discriminatedUnion('type', [
  z.object({ type: z.literal('task'), task: taskRecord }),
  z.object({ type: z.literal('incident'), change: z.enum(INCIDENT_CHANGES), incident: incidentRecord }),
  z.object({ type: z.literal('usage'), usage: z.array(usageRecord) }),
  z.object({ type: z.literal('slot'), slot: slotRecord }),
  z.object({ type: z.literal('run'), run: runRecord }),
  z.object({ type: z.literal('account'), account: accountRecord }),
  z.object({ type: z.literal('checkout'), checkout: checkoutRecord }),
  z.object({ type: z.literal('lapse'), lapse: lapseRecord }),
  z.object({ type: z.literal('command_handled'), commandId: id, refusal: text(LIMITS.detailChars).nullable() }),
  ...dutyEvents,
  ...conversationEvents,
]);
export type RunnerEvent = z.output<typeof runnerEvent>;

/** `outdated` is set as a backlog is sent: a later entry has overtaken this one's news, so nobody is told of it. */
export const journalEntry = z.object({ seq: count, at: instant, event: runnerEvent, outdated: z.boolean().optional() });
export type JournalEntry = z.output<typeof journalEntry>;

/** A checkout in `runner.yaml`, with its project's name and settings if the runner has ever heard them. */
const knownProject = checkoutRecord
  .pick({ projectId: true, path: true, baseBranch: true })
  .extend({ name: projectName.optional(), settings: settings.optional() });
export type KnownProject = z.output<typeof knownProject>;

/** All that the runner holds as of entry `seq`. A live incident, slot or run that is missing from it is over. */
export const snapshot = z.object({
  seq: count,
  tasks: z.array(taskRecord),
  incidents: z.array(incidentRecord),
  usage: z.array(usageRecord),
  checkouts: z.array(checkoutRecord),
  slots: z.array(slotRecord),
  runs: z.array(runRecord),
  accounts: z.array(accountRecord),
  lapses: z.array(lapseRecord).optional(),
  duties: z.array(dutyRecord).optional(),
  projects: z.array(knownProject).max(200).optional(),
});
export type Snapshot = z.output<typeof snapshot>;

export const runnerRequest = z.discriminatedUnion('ask', [
  z.object({ ask: z.literal('suggest') }),
  ...digestRequests,
  diffRequest,
  z.object({ ask: z.literal('inspect'), path: hostPath }),
  /**
   * Accepts parts of the proposal; the runner works out the install command again, so no shell text crosses the link.
   * A path that is a checkout already keeps its project id, which the reply names.
   */
  z.object({
    ask: z.literal('add_checkout'),
    projectId: id,
    path: hostPath,
    install: z.boolean(),
    copy: z.array(hostPath).max(LIMITS.copiedFiles).nullable(),
  }),
  ...forgeRequests,
  approvalRequest,
  saveRequest,
  upgradeRequest,
  dutyRequest,
  ownCommandRequest,
]);
export type RunnerRequest = z.output<typeof runnerRequest>;

export const runnerReply = z.discriminatedUnion('ask', [
  z.object({ ask: z.literal('suggest'), suggestions: z.array(suggestion) }),
  z.object({ ask: z.literal('inspect'), proposal }),
  z.object({ ask: z.literal('add_checkout'), checkout: checkoutRecord }),
  ...digestReplies,
  diffReply,
  z.object({ ask: z.literal('refused'), reason: text(LIMITS.detailChars) }),
  ...forgeReplies,
  approvalReply,
  saveReply,
  upgradeReply,
  dutyReply,
  ownCommandReply,
]);
export type RunnerReply = z.output<typeof runnerReply>;

export const projectSettings = z.array(
  z.object({ projectId: id, name: projectName.optional(), settings: heardSettings }),
);
export type ProjectSettings = z.output<typeof projectSettings>;

export const fromRunner = z.discriminatedUnion('type', [
  z.object({ type: z.literal('hello'), version: count, journalId: id, host: text(255) }),
  z.object({ type: z.literal('entries'), entries: z.array(journalEntry).max(ENTRIES_PER_BATCH) }),
  z.object({ type: z.literal('snapshot'), snapshot }),
  z.object({ type: z.literal('reply'), requestId: id, reply: runnerReply }),
  streamFromRunner,
  vitalsMessage,
]);
export type FromRunner = z.output<typeof fromRunner>;

export const toRunner = z.discriminatedUnion('type', [
  /** `applied` is null for a journal that the control plane does not know. An older one takes no vitals. */
  z.object({
    type: z.literal('welcome'),
    runnerId: id,
    applied: count.nullable(),
    takesVitals: z.boolean().optional(),
  }),
  z.object({ type: z.literal('ack'), applied: count }),
  /** Every project of this runner, whole, before any command that needs it. While `draining` it starts no round. */
  z.object({
    type: z.literal('settings'),
    projects: projectSettings,
    draining: z.boolean().optional(),
    laptop: z.boolean().optional(),
  }),
  z.object({ type: z.literal('budgets'), terms: budgetTerms }),
  z.object({ type: z.literal('command'), command }),
  z.object({ type: z.literal('request'), requestId: id, request: runnerRequest }),
  streamToRunner,
  sayMessage,
]);
export type ToRunner = z.output<typeof toRunner>;

export const encodeJson = <S extends z.ZodType>(schema: S, value: z.output<S>): string =>
  JSON.stringify(z.encode(schema, value));

export const decodeJson = <S extends z.ZodType>(schema: S, json: string): z.output<S> => schema.parse(JSON.parse(json));
