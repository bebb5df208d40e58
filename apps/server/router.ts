/** Binds the contract to the control plane's features, which check roles themselves. */
import { implement } from '@orpc/server';
import * as features from '@steward/control';
import { type CardDetail, contract } from '@steward/protocol';

export type RequestContext = {
  control: features.Control;
  caller: features.Caller | null;
  serverUrl: string;
};

const anyone = implement(contract).$context<RequestContext>();
const signedIn = anyone.use(({ context: { caller }, next }) => {
  if (caller) return next({ context: { caller } });
  throw new features.Refusal(
    'UNAUTHORIZED',
    'You are not signed in, or your token is not valid. Sign in and try again.',
  );
});

type Call<Input> = { context: RequestContext & { caller: features.Caller }; input: Input };
type Feature<Input, Output> = (control: features.Control, caller: features.Caller, input: Input) => Promise<Output>;
type Handler<Input, Output> = (call: Call<Input>) => Promise<Output>;

const returning =
  <Input, Output>(feature: Feature<Input, Output>): Handler<Input, Output> =>
  ({ context, input }) =>
    feature(context.control, context.caller, input);

const confirming =
  <Input>(feature: Feature<Input, void>): Handler<Input, { ok: true }> =>
  async (call) => {
    await returning(feature)(call);
    return { ok: true };
  };

const { me, tokens, projects, members, invitations, tasks, incidents, sessions, activity, notifications, digests } =
  signedIn;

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
  },
  members: {
    list: members.list.handler(returning(features.listMembers)),
    setRole: members.setRole.handler(returning(features.setRole)),
    remove: members.remove.handler(confirming(features.removeMember)),
  },
  invitations: {
    list: invitations.list.handler(returning(features.listInvitations)),
    create: invitations.create.handler(({ context: { control, caller, serverUrl }, input }) =>
      features.createInvitation(control, caller, { ...input, serverUrl }),
    ),
    revoke: invitations.revoke.handler(confirming(features.revokeInvitation)),
    preview: anyone.invitations.preview.handler(({ context, input }) =>
      features.previewInvitation(context.control, input),
    ),
    accept: anyone.invitations.accept.handler(({ context, input }) =>
      features.acceptInvitation(context.control, context.caller, input),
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
    answer: tasks.answer.handler(({ context, input }) =>
      features.commandCard(context.control, context.caller, { ...input, verb: 'answer' }),
    ),
    feedback: tasks.feedback.handler(({ context, input }) =>
      features.commandCard(context.control, context.caller, { ...input, verb: 'feedback' }),
    ),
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
  digests: { get: digests.get.handler(returning(features.getDigest)) },
  overview: signedIn.overview.handler(returning(features.getOverview)),
  live: signedIn.live.handler(({ context: { control, caller }, signal }) =>
    features.streamChanges(control, caller, signal),
  ),
});

function commanding(
  verb: 'run' | 'stop' | 'retry' | 'continue' | 'cancel' | 'done',
): Handler<{ id: string }, CardDetail> {
  return ({ context, input }) => features.commandCard(context.control, context.caller, { ...input, verb });
}
