import { mkdirSync, rmSync } from 'node:fs';
import type { Evidence } from '@steward/core';
import type { Followed, Follower, Reply } from '../agent.ts';
import { configFolderOf, editorModeOf, hasSubscription } from './config.ts';
import type { Hook } from './events.ts';
import { followHooks, hookFolderOf } from './hooks.ts';
import { followStatus, statusFileOf } from './status-file.ts';
import { allowanceIn } from './status-line.ts';
import { Transcripts } from './transcripts.ts';

export function follow({
  folder,
  sessionId,
  env,
  since,
  onlyReads = false,
  asOwner = (change) => change(),
}: Followed): Follower {
  const hookFolder = folder && hookFolderOf(folder);
  // It can be watched only once it exists.
  if (hookFolder && !onlyReads) asOwner(() => mkdirSync(hookFolder, { recursive: true, mode: 0o700 }));
  const remove = onlyReads
    ? null
    : (file: string): void => asOwner(() => rmSync(file, { force: true, recursive: true }));
  const readHooks = hookFolder ? followHooks(hookFolder, remove) : async (): Promise<Hook[]> => [];
  const configFolder = configFolderOf(env);
  const findStatus = followStatus(configFolder);
  const transcripts = new Transcripts(configFolder, since);
  const sessionIds = new Set(sessionId ? [sessionId] : []);
  let ownFiles: string[] = [];
  let editorMode: Promise<string | undefined> | undefined;
  let subscription: Promise<boolean> | undefined;
  let lastCall: Promise<unknown> = Promise.resolve();

  /** Calls share their places in the files, so they take turns. */
  function inTurn<Result>(call: () => Promise<Result>): Promise<Result> {
    const result = lastCall.then(call, call);
    lastCall = result;
    return result;
  }

  async function catchUpHooks(): Promise<Hook[]> {
    const hooks = await readHooks();
    for (const { payload } of hooks) if (payload.session_id) sessionIds.add(payload.session_id);
    return hooks;
  }

  async function evidence(pid: number | null): Promise<Evidence> {
    const hooks = await catchUpHooks();
    const status = pid === null ? undefined : await findStatus(pid, sessionIds);
    if (status?.sessionId) sessionIds.add(status.sessionId);
    await transcripts.catchUp(sessionIds, 'recent');
    if (pid !== null) {
      const transcript = transcripts.fileOf(status?.sessionId ?? sessionId ?? '');
      ownFiles = [statusFileOf(configFolder, status?.pid ?? pid), ...(transcript ? [transcript] : [])];
    }
    editorMode ??= editorModeOf(env);
    return {
      status: status && { ...status, editorMode: await editorMode },
      records: transcripts.records,
      hooks: hooks.map(({ at, payload }) => ({ at: new Date(at).toISOString(), payload })),
    };
  }

  async function replies(): Promise<Reply[]> {
    await catchUpHooks();
    await transcripts.catchUp(sessionIds, 'all');
    return transcripts.takeReplies();
  }

  return {
    wakePaths: () => (hookFolder ? [hookFolder] : ownFiles),
    allowance: async () => (folder ? allowanceIn(folder) : null),
    onSubscription: () => (subscription ??= hasSubscription(env)),
    evidence: (pid) => inTurn(() => evidence(pid)),
    replies: () => inTurn(replies),
  };
}
