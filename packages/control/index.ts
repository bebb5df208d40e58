/**
 * The control plane's features. Each takes the `Control`, the person who asks and their input, checks their role itself,
 * and throws a `Refusal` whose message is fit to show. To run it all in one process:
 *
 *     const control = await openControl({ database, redisUrl, secret, log });
 *     const { hostToken, runnerId, runnerToken } = await prepareHost(control);
 *     const server = await startServer({ control, host, port, webDir, log });
 *     const worker = startWorker({ control, log });
 *     const { url } = await makeOwnerLink(control, server.url);
 *
 * To stop: the server and the worker, then `control.close()`, then the database.
 */
export { limitAttempts } from './access/attempts.ts';
export { AUTH_PATH } from './access/auth.ts';
export { type Caller, callerWithCookie, callerWithToken } from './access/caller.ts';
export { prepareHost, prepareOwner } from './access/first-start.ts';
export {
  acceptInvitation,
  createInvitation,
  listInvitations,
  previewInvitation,
  revokeInvitation,
} from './access/invitations.ts';
export { getMe, setPassword, updateMe } from './access/me.ts';
export { listMembers, removeMember, setRole } from './access/members.ts';
export { fingerprintOf, rekeyer } from './access/rekey.ts';
export { standingOfToken } from './access/runner-standing.ts';
export { makeOwnerLink, makeSignInLink, redeemSignInLink, SIGN_IN_LINK_PATH } from './access/sign-in-links.ts';
export { createToken, listTokens, revokeToken } from './access/tokens.ts';
export { listActivity } from './activity/list.ts';
export * from './alarms/index.ts';
export { answerPrompt, getPrompt } from './approval/prompts.ts';
export * from './bills/index.ts';
export { createCard, deleteCard, editCard, moveCard } from './cards/cards.ts';
export { getOverview } from './cards/overview.ts';
export { getCard, listCards } from './cards/views.ts';
export { commandCard, type Wish } from './commands/orders.ts';
export { type Control, type ControlOptions, openControl } from './control.ts';
export { listConversations } from './conversations/views.ts';
export * from './demo/index.ts';
export * from './diff/index.ts';
export * from './digest/index.ts';
export { listDuties } from './duties/views.ts';
export { retargetDuty, runDuty } from './duties/wishes.ts';
export { describeFault, isDatabaseAway, type Log } from './faults.ts';
export { readFigures } from './figures.ts';
export * from './github/index.ts';
export * from './inbox/index.ts';
export { continueIncidents } from './incidents/continue.ts';
export { tallyShadow } from './incidents/shadow.ts';
export { listIncidents } from './incidents/views.ts';
export { openLink, runnerWithToken } from './link/link.ts';
export { streamChanges } from './live/stream.ts';
export { moveToRunner } from './moving/move.ts';
export * from './night/index.ts';
export * from './notify/index.ts';
export * from './notify/push/index.ts';
export * from './notify/telegram/index.ts';
export { addProject, inspectRepository, suggestRepositories } from './projects/add.ts';
export { changeSettings, getProject, listProjects, pause, resume } from './projects/projects.ts';
export { prune } from './prune.ts';
export { Refusal } from './refusal.ts';
export { readRetention } from './retention.ts';
export * from './runners/index.ts';
export { listAccounts } from './sessions/accounts.ts';
export { adoptSlots } from './sessions/adopt.ts';
export { listSessions } from './sessions/views.ts';
export * from './spend/index.ts';
export { TerminalRelay } from './terminal/relay.ts';
