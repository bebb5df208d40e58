/**
 * The REST API. Every route takes a bearer token or a browser session, except those that an invited person, a new host or the Mini App needs.
 * `project` is a project's name or id. What the caller is no member of does not exist for them: 404, never 403.
 */

import { eventIterator } from '@orpc/contract';
import { LIMITS, ROLES, TASK_STATUSES } from '@steward/core';
import { z } from 'zod';
import { cardFields, commit, filledText, hostPath, id, line, settings, text, zone } from '../fields.ts';
import { issueReference } from '../forge.ts';
import { grantFields } from '../grant.ts';
import { suggestion } from '../records.ts';
import { approvalRoutes } from './approval.ts';
import { billRoutes } from './bills.ts';
import { channelRoutes } from './channels.ts';
import { conversationRoutes } from './conversations.ts';
import { demoRoutes } from './demo.ts';
import { diffRoutes } from './diff.ts';
import { digestRoutes, digestView } from './digests.ts';
import { dutyRoutes } from './duties.ts';
import { githubRoutes } from './github.ts';
import { heartbeatRoutes } from './heartbeat.ts';
import { inboxRoutes } from './inbox.ts';
import { miniAppRoutes } from './mini-app.ts';
import { movingRoutes } from './moving.ts';
import { nightRoutes } from './night.ts';
import { pushRoutes } from './push.ts';
import { byId, flag, inProject, name, ok, page, route, runnerChoice } from './route.ts';
import { runnerRoutes } from './runners.ts';
import { spendRoutes } from './spend.ts';
import { telegramRoutes } from './telegram.ts';
import {
  ACTIVITY_TYPES,
  accountView,
  activityView,
  cardDetail,
  cardView,
  incidentView,
  invitationView,
  liveEvent,
  memberView,
  meView,
  notificationView,
  outcomesView,
  projectView,
  proposalView,
  sessionView,
  shadowTally,
  tokenView,
} from './views/index.ts';

export const API_PREFIX = '/api/v1';

export const email = z.email('is not an email address').max(254, 'is longer than 254 characters');
export const password = z.string().min(10, 'is shorter than 10 characters').max(128, 'is longer than 128 characters');
const role = z.enum(ROLES);

export const projectName = name.regex(
  /^[\p{L}\p{N}][\p{L}\p{N}._-]*$/u,
  'may hold only letters, digits, dots, dashes and underscores, and starts with a letter or digit',
);
const several = z.array(id).min(1, 'names none').max(LIMITS.sessionsAtOnce, `names more than ${LIMITS.sessionsAtOnce}`);
const byToken = z.object({ token: text(200) });
const withNote = byId.extend({ note: filledText(LIMITS.messageChars).optional() });
/** Binds the decision to the tree that the person saw; the one that waits when absent. */
const reviewed = { tree: commit.optional() };
/** When absent: the only runner, or else the one inside `steward up`. */
const onRunner = { runner: runnerChoice.optional() };
/** Where a draft is to run. Null leaves it to whichever runner has room. */
const chosenRunner = { runner: runnerChoice.nullish() };
const withText = byId.extend({ text: filledText(LIMITS.messageChars) });

/** Waits a moment for the runner: its refusal is a 409, and a slower answer shows as `pending`. */
const taskCommand = (verb: string, summary: string) => route('POST', `/tasks/{id}/${verb}`, summary).output(cardDetail);

export const contract = {
  me: {
    get: route('GET', '/me', 'Who is signed in').output(meView),
    update: route('PATCH', '/me', 'Change your name, email or time zone')
      .input(z.strictObject({ name, email, zone }).partial())
      .output(meView),
    setPassword: route('PUT', '/me/password', 'Set your password, which signs out your other browsers')
      .input(z.object({ password, current: text(128).optional() }))
      .output(ok),
    signInLink: route('POST', '/sign-in-links', 'Make a one-time sign-in link (the host’s own CLI only)')
      .input(z.object({ email: email.optional() }))
      .output(z.object({ url: z.string(), expiresAt: z.string() })),
  },
  tokens: {
    list: route('GET', '/tokens', 'List your API tokens').output(z.array(tokenView)),
    create: route('POST', '/tokens', 'Make an API token, shown once')
      .input(z.object({ name }))
      .output(tokenView.extend({ token: z.string() })),
    revoke: route('DELETE', '/tokens/{id}', 'Revoke an API token').input(byId).output(ok),
  },
  projects: {
    list: route('GET', '/projects', 'List your projects').output(z.array(projectView)),
    get: route('GET', '/projects/{project}', 'Show a project').input(inProject).output(projectView),
    suggest: route('GET', '/suggestions', 'List repositories that are no project yet, in which agents are running')
      .input(z.object(onRunner).optional())
      .output(z.array(suggestion)),
    shadowTally: route('GET', '/projects/{project}/shadow', 'Count what shadow mode would have done')
      .input(inProject)
      .output(shadowTally),
    inspect: route('POST', '/proposals', 'See what adding a repository would set up')
      .input(z.object({ path: hostPath, ...onRunner }))
      .output(proposalView),
    add: route('POST', '/projects', 'Add a repository on a runner as a project, or to the one with its remote')
      .input(
        z.strictObject({
          path: hostPath,
          ...onRunner,
          name: projectName.optional(),
          /** The project to join, whatever its remote. */
          project: name.optional(),
          install: z.boolean().default(true),
          /** Which of the proposed files to copy; all of them when absent. */
          copy: z.array(hostPath).max(LIMITS.copiedFiles).optional(),
          shipContent: z.boolean().default(false),
          publish: settings.shape.publish.default('branch'),
        }),
      )
      .output(projectView),
    set: route('PATCH', '/projects/{project}/settings', 'Change settings')
      .input(z.strictObject({ ...settings.partial().shape, ...inProject.shape }))
      .output(projectView),
    pause: route('POST', '/pause', 'Stop new work from starting, in one project or all that you operate')
      .input(inProject.partial())
      .output(z.array(projectView)),
    resume: route('POST', '/resume', 'Let new work start again')
      .input(inProject.partial())
      .output(z.array(projectView)),
  },
  members: {
    list: route('GET', '/projects/{project}/members', 'List members').input(inProject).output(z.array(memberView)),
    setRole: route('PATCH', '/projects/{project}/members/{id}', 'Change a member’s role')
      .input(inProject.extend({ id, role }))
      .output(memberView),
    remove: route('DELETE', '/projects/{project}/members/{id}', 'Remove a member')
      .input(inProject.extend({ id }))
      .output(ok),
  },
  invitations: {
    list: route('GET', '/projects/{project}/invitations', 'List unused invitations')
      .input(inProject)
      .output(z.array(invitationView)),
    create: route('POST', '/projects/{project}/invitations', 'Make a single-use invitation link, shown once')
      .input(inProject.extend({ role }))
      .output(invitationView.extend({ url: z.string() })),
    revoke: route('DELETE', '/projects/{project}/invitations/{id}', 'Revoke an invitation')
      .input(inProject.extend({ id }))
      .output(ok),
    preview: route('POST', '/invitations/preview', 'See what an invitation offers')
      .input(byToken)
      .output(z.object({ project: z.string(), role, invitedBy: z.string() })),
    accept: route('POST', '/invitations/accept', 'Join as the signed-in person, or with a new account')
      .input(byToken.extend({ account: z.object({ name, email, password }).optional() }))
      .output(z.object({ project: z.string() })),
  },
  tasks: {
    list: route('GET', '/tasks', 'List cards in board order')
      .input(z.object({ project: name.optional(), status: z.enum(TASK_STATUSES).optional() }))
      .output(z.array(cardView)),
    get: route('GET', '/tasks/{id}', 'Show a card').input(byId).output(cardDetail),
    create: route('POST', '/tasks', 'Create a card, and run it unless it is a draft')
      .input(
        z.strictObject({
          ...cardFields.partial().shape,
          ...inProject.shape,
          ...chosenRunner,
          /** An open issue to link, whose title and body stand in for a title and a brief that are left out. */
          issue: issueReference.optional(),
          draft: z.boolean().default(false),
          /** It then waits for a person to confirm it. */
          propose: z.boolean().default(false),
          /** The id or name of the conversation that is to hear its result. */
          owner: line(LIMITS.nameChars).optional(),
        }),
      )
      .output(cardDetail),
    edit: route('PATCH', '/tasks/{id}', 'Edit a card')
      .input(z.strictObject({ ...cardFields.partial().shape, ...chosenRunner, id }))
      .output(cardDetail),
    move: route('POST', '/tasks/{id}/move', 'Place a card before another, or last')
      .input(byId.extend({ beforeId: id.nullable() }))
      .output(cardView),
    delete: route('DELETE', '/tasks/{id}', 'Delete a draft').input(byId).output(ok),
    run: taskCommand('run', 'Admit a draft to run').input(byId.extend(chosenRunner)),
    stop: taskCommand('stop', 'End the round and keep the work').input(byId),
    retry: taskCommand('retry', 'Start another round').input(withNote),
    continue: taskCommand('continue', 'Tell a stuck session to carry on').input(byId),
    cancel: taskCommand('cancel', 'Give the task up').input(withNote),
    note: taskCommand('note', 'Add a note, which the agent hears at its next safe moment').input(withText),
    confirm: taskCommand('confirm', 'Let a proposed task run').input(byId),
    reject: taskCommand('reject', 'Turn down a proposed task, or work that waits for review').input(
      withNote.extend(reviewed),
    ),
    approve: taskCommand('approve', 'Approve work that waits for review').input(byId.extend(reviewed)),
    grant: taskCommand('grant', 'Raise the limits of a card that a breaker stopped, and let it go on').input(
      z.strictObject({ ...withNote.shape, ...grantFields.shape }),
    ),
    done: taskCommand('done', 'Mark the task done').input(byId),
    /** `round` and `question` bind the answer to the question that the person saw; the open one when absent. */
    answer: taskCommand('answer', 'Answer the agent’s question').input(
      withText.extend({ round: z.number().int().optional(), question: z.number().int().optional() }),
    ),
    feedback: taskCommand('feedback', 'Start a new round in the same conversation').input(withText),
  },
  incidents: {
    list: route('GET', '/incidents', 'List live incidents, or the newest 1,000 of all')
      .input(z.object({ project: name.optional(), all: flag.default(false) }))
      .output(z.array(incidentView)),
    continue: route('POST', '/incidents/continue', 'Continue the cards behind these incidents, skipping slots and runs')
      .input(z.object({ ids: several }))
      .output(outcomesView),
  },
  sessions: {
    list: route('GET', '/sessions', 'List live rounds and slots, and the last day’s runs, stuck ones first')
      .input(z.object({ project: name.optional() }))
      .output(z.array(sessionView)),
    adopt: route('POST', '/sessions/adopt', 'Turn slots into cards’ rounds, in place')
      .input(z.object({ ids: several }))
      .output(outcomesView),
    accounts: route('GET', '/accounts', 'Show each agent’s usage on your projects’ runners').output(
      z.array(accountView),
    ),
  },
  activity: {
    list: route('GET', '/activity', 'Page through activity, newest first')
      .input(
        z.object({
          ...page,
          project: name.optional(),
          taskId: id.optional(),
          type: z.enum(ACTIVITY_TYPES).optional(),
          event: text(32).optional(),
          search: text(LIMITS.titleChars).optional(),
        }),
      )
      .output(z.object({ entries: z.array(activityView), next: z.string().nullable() })),
  },
  notifications: {
    list: route('GET', '/notifications', 'Page through your notifications, newest first')
      .input(z.object({ ...page, unread: flag.default(false) }))
      .output(z.object({ entries: z.array(notificationView), next: z.string().nullable(), unread: z.number() })),
    mark: route('POST', '/notifications/mark', 'Mark some notifications, or all, as read or unread')
      .input(z.object({ ids: z.array(id).max(200).optional(), read: z.boolean().default(true) }))
      .output(ok),
  },
  ...nightRoutes,
  ...pushRoutes,
  ...channelRoutes,
  ...telegramRoutes,
  ...digestRoutes,
  ...spendRoutes,
  bills: billRoutes,
  heartbeat: heartbeatRoutes,
  ...githubRoutes,
  ...movingRoutes,
  ...dutyRoutes,
  ...conversationRoutes,
  ...miniAppRoutes,
  ...runnerRoutes,
  ...demoRoutes,
  ...diffRoutes,
  ...approvalRoutes,
  ...inboxRoutes,
  overview: route('GET', '/overview', 'What needs you across projects, longest wait first').output(
    z.object({
      needsYou: z.array(cardView),
      /** Slots and runs with an escalated incident. */
      sessions: z.array(sessionView),
      review: z.array(cardView),
      working: z.number(),
      /** The latest digest of each project where Steward is on. */
      digests: z.array(digestView),
    }),
  ),
  live: route('GET', '/live', 'Hear of changes, as server-sent events').output(eventIterator(liveEvent)),
};
export type Contract = typeof contract;
