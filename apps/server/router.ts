/** Binds the contract to the control plane's features. */

import * as features from '@steward/control';
import type { CardDetail } from '@steward/protocol';
import { approvalHandlers } from './routes/approval.ts';
import { anyone, confirming, type Handler, returning, signedIn } from './routes/binding.ts';
import { channelHandlers } from './routes/channels.ts';
import { demoHandlers } from './routes/demo.ts';
import { diffHandlers } from './routes/diff.ts';
import { digestHandlers } from './routes/digests.ts';
import { dutyHandlers } from './routes/duties.ts';
import { githubHandlers } from './routes/github.ts';
import { heartbeatHandlers } from './routes/heartbeat.ts';
import { inboxHandlers } from './routes/inbox.ts';
import { movingHandlers } from './routes/moving.ts';
import { nightHandlers } from './routes/night.ts';
import { pushHandlers } from './routes/push.ts';
import { runnerHandlers } from './routes/runners.ts';
import { spendHandlers } from './routes/spend.ts';
import { telegramHandlers } from './routes/telegram.ts';

const { me, tokens, projects, members, invitations, tasks, incidents, sessions, activity, notifications } = signedIn;

export const router = anyone.router({
  me: {
    get: me.get.handler(returning(features.getMe)),
    update: me.update.handler(returning(features.updateMe)),
    setPassword: me.setPassword.handler(confirming(features.setPassword)),
    signInLink: me.signInLink.handler(({ context: { control, caller, serverUrl }, input }) =>
      features.makeSignInLink(control, caller, { ...input, serverUrl }),
    ),
  },
  tokens: {
    list: tokens.list.handler(returning(features.listTokens)),
    create: tokens.create.handler(returning(features.createToken)),
    revoke: tokens.revoke.handler(confirming(features.revokeToken)),
  },
  projects: {
    list: projects.list.handler(returning(features.listProjects)),
    get: projects.get.handler(returning(features.getProject)),
    suggest: projects.suggest.handler(returning(features.suggestRepositories)),
    shadowTally: projects.shadowTally.handler(returning(features.tallyShadow)),
    inspect: projects.inspect.handler(returning(features.inspectRepository)),
    add: projects.add.handler(returning(features.addProject)),
    set: projects.set.handler(returning(features.changeSettings)),
    pause: projects.pause.handler(returning(features.pause)),
    resume: projects.resume.handler(returning(features.resume)),
  },
  members: {
    list: members.list.handler(returning(features.listMembers)),
    setRole: members.setRole.handler(returning(features.setRole)),
    remove: members.remove.handler(confirming(features.removeMember)),
  },
  invitations: {
    list: invitations.list.handler(returning(features.listInvitations)),
    create: invitations.create.handler(({ context: { control, caller, serverUrl }, input }) =>
      features.createInvitation(control, caller, { ...input, serverUrl: control.publicUrl ?? serverUrl }),
    ),
    revoke: invitations.revoke.handler(confirming(features.revokeInvitation)),
    preview: anyone.invitations.preview.handler(({ context: { control, address }, input }) =>
      features.limitAttempts(control, { door: 'invitation', address }, () =>
        features.previewInvitation(control, input),
      ),
    ),
    accept: anyone.invitations.accept.handler(({ context: { control, caller, address }, input }) =>
      features.limitAttempts(control, { door: 'invitation', address }, () =>
        features.acceptInvitation(control, caller, input),
      ),
    ),
  },
  tasks: {
    list: tasks.list.handler(returning(features.listCards)),
    get: tasks.get.handler(returning(features.getCard)),
    create: tasks.create.handler(returning(features.createCard)),
    edit: tasks.edit.handler(returning(features.editCard)),
    move: tasks.move.handler(returning(features.moveCard)),
    delete: tasks.delete.handler(confirming(features.deleteCard)),
    run: tasks.run.handler(commanding('run')),
    stop: tasks.stop.handler(commanding('stop')),
    retry: tasks.retry.handler(commanding('retry')),
    continue: tasks.continue.handler(commanding('continue')),
    cancel: tasks.cancel.handler(commanding('cancel')),
    done: tasks.done.handler(commanding('done')),
    confirm: tasks.confirm.handler(commanding('confirm')),
    reject: tasks.reject.handler(commanding('reject')),
    approve: tasks.approve.handler(commanding('approve')),
    grant: tasks.grant.handler(commanding('grant')),
    answer: tasks.answer.handler(saying('answer')),
    feedback: tasks.feedback.handler(saying('feedback')),
    note: tasks.note.handler(saying('note')),
  },
  incidents: {
    list: incidents.list.handler(returning(features.listIncidents)),
    continue: incidents.continue.handler(returning(features.continueIncidents)),
  },
  sessions: {
    list: sessions.list.handler(returning(features.listSessions)),
    adopt: sessions.adopt.handler(returning(features.adoptSlots)),
    accounts: sessions.accounts.handler(returning(features.listAccounts)),
  },
  activity: { list: activity.list.handler(returning(features.listActivity)) },
  notifications: {
    list: notifications.list.handler(returning(features.listNotifications)),
    mark: notifications.mark.handler(confirming(features.markNotifications)),
  },
  ...nightHandlers,
  ...pushHandlers,
  ...channelHandlers,
  ...telegramHandlers,
  ...digestHandlers,
  ...spendHandlers,
  ...githubHandlers,
  ...movingHandlers,
  ...dutyHandlers,
  ...runnerHandlers,
  ...demoHandlers,
  ...diffHandlers,
  ...approvalHandlers,
  ...inboxHandlers,
  heartbeat: heartbeatHandlers,
  overview: signedIn.overview.handler(returning(features.getOverview)),
  live: signedIn.live.handler(({ context: { control, caller }, signal }) =>
    features.streamChanges(control, caller, signal),
  ),
});

function commanding(verb: Exclude<features.Wish, { text: string }>['verb']): Handler<{ id: string }, CardDetail> {
  return ({ context, input }) => features.commandCard(context.control, context.caller, { ...input, verb });
}

function saying(verb: 'answer' | 'feedback' | 'note'): Handler<{ id: string; text: string }, CardDetail> {
  return ({ context, input }) => features.commandCard(context.control, context.caller, { ...input, verb });
}
