import { mkdirSync } from 'node:fs';
import type { Evidence } from '@steward/core';
import type { Followed, Follower, Reply } from '../agent.ts';
import { configFolderOf, editorModeOf } from './config.ts';
import type { Hook } from './events.ts';
import { followHooks, hookFolderOf } from './hooks.ts';
import { followStatus } from './status-file.ts';
import { Transcripts } from './transcripts.ts';

export function follow({ folder, sessionId, env }: Followed & { folder: string; sessionId: string }): Follower {
  const wakeFolder = hookFolderOf(folder);
  // It can be watched only once it exists.
  mkdirSync(wakeFolder, { recursive: true, mode: 0o700 });
  const readHooks = followHooks(wakeFolder);
  const findStatus = followStatus(configFolderOf(env));
  const transcripts = new Transcripts(configFolderOf(env));
  const sessionIds = new Set([sessionId]);
  let editorMode: Promise<string | undefined> | undefined;
  let lastCall: Promise<unknown> = Promise.resolve();

  /** Calls share their places in the files, so they take turns. */
  function inTurn<Result>(call: () => Promise<Result>): Promise<Result> {
    const result = lastCall.then(call, call);
    lastCall = result;
    return result;
  }

  async function catchUpHooks(): Promise<Hook[]> {
    const hooks = await readHooks();
    for (const { payload } of hooks) sessionIds.add(payload.session_id ?? sessionId);
    return hooks;
  }

  async function evidence(pid: number | null): Promise<Evidence> {
    const hooks = await catchUpHooks();
    const status = pid === null ? undefined : await findStatus(pid, sessionIds);
    sessionIds.add(status?.sessionId ?? sessionId);
    await transcripts.catchUp(sessionIds, 'recent');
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
    return transcripts.replies;
  }

  return {
    wakePaths: () => [wakeFolder],
    allowance: async () => null,
    evidence: (pid) => inTurn(() => evidence(pid)),
    replies: () => inTurn(replies),
  };
}
