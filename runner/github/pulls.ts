/** Pull requests. Nothing here, or anywhere in Steward, merges one. */
import { LIMITS, type Task } from '@steward/core';
import { commit, webAddress } from '@steward/protocol';
import { z } from 'zod';
import type { FoundPullRequest } from '../publish/forge.ts';
import { hasStatus } from './api.ts';
import type { Repository } from './repository.ts';
import { foreignText, pullRequestBody, titleOf } from './text.ts';

const listed = z.array(z.object({ number: z.number(), state: z.string() }));
const pull = z.object({
  number: z.number(),
  html_url: webAddress,
  state: z.enum(['open', 'closed']),
  body: z.string().nullish(),
  merged_at: z.string().nullish(),
  mergeable: z.boolean().nullish(),
  head: z.object({ sha: commit }),
  base: z.object({ ref: foreignText(LIMITS.pathChars) }),
});

const read = ({ api, path }: Repository, number: number): Promise<z.output<typeof pull>> =>
  api.get(`${path}/pulls/${number}`, pull);

async function numberFor({ api, path, name }: Repository, { branch, forge }: Task): Promise<number | undefined> {
  if (forge.pullRequest?.state === 'open') return forge.pullRequest.number;
  const head = encodeURIComponent(`${name.split('/')[0]}:${branch}`);
  const newestFirst = await api.list(`${path}/pulls?state=all&head=${head}`, listed, 1);
  return (newestFirst.find(({ state }) => state === 'open') ?? newestFirst[0] ?? forge.pullRequest)?.number;
}

export async function findPullRequest(repository: Repository, task: Task): Promise<FoundPullRequest | null> {
  const known = await numberFor(repository, task);
  if (known === undefined) return null;
  const { number, html_url, state, merged_at, mergeable, head, base } = await read(repository, known);
  return {
    ...{ number, url: html_url, state: merged_at ? 'merged' : state, head: head.sha, base: base.ref },
    againstDefault: base.ref === repository.defaultBranch,
    mergedAt: merged_at ? Date.parse(merged_at) : null,
    conflict: typeof mergeable === 'boolean' ? !mergeable : null,
  };
}

export async function createPullRequest({ api, path, defaultBranch }: Repository, task: Task): Promise<void> {
  const between = { head: task.branch, base: task.base?.branch ?? defaultBranch };
  await api.write('POST', `${path}/pulls`, { ...between, title: titleOf(task), body: pullRequestBody(task) });
}

/** GitHub will not once the branch has been rewritten. */
export async function reopen({ api, path }: Repository, number: number): Promise<boolean> {
  try {
    await api.write('PATCH', `${path}/pulls/${number}`, { state: 'open' });
    return true;
  } catch (error) {
    if (hasStatus(error, 422)) return false;
    throw error;
  }
}

export async function writeDescription(repository: Repository, number: number, task: Task): Promise<void> {
  const present = (await read(repository, number)).body ?? '';
  const body = pullRequestBody(task, present);
  if (body !== present) await repository.api.write('PATCH', `${repository.path}/pulls/${number}`, { body });
}
