import { webAddress } from '@steward/protocol';
import { z } from 'zod';
import { RunnerProblem } from '../host/problem.ts';
import { type Api, hasStatus } from './api.ts';

/** `path` is where its part of the API starts. */
export type Repository = {
  api: Api;
  path: string;
  name: string;
  url: string;
  defaultBranch: string;
  isPublic: boolean;
};

const repository = z.object({
  full_name: z.string().regex(/^[\w.-]+\/[\w.-]+$/),
  html_url: webAddress,
  default_branch: z.string(),
  private: z.boolean().optional(),
  archived: z.boolean().optional(),
  permissions: z.object({ push: z.boolean() }).optional(),
});

/** A rename is followed here, once, so that a later 301 can only mean that an issue was transferred. */
export async function openRepository(api: Api, named: string): Promise<Repository> {
  const found = await api.get(`/repos/${named}`, repository, { follow: true }).catch((error: unknown) => {
    if (!hasStatus(error, 404)) throw error;
    throw new RunnerProblem(`GitHub shows the runner’s token no repository ${named}. Give the token access to it.`);
  });
  const name = found.full_name;
  if (found.archived) throw new RunnerProblem(`${name} is archived, so nothing can be opened in it.`);
  if (found.permissions?.push === false) {
    throw new RunnerProblem(`The runner’s token may only read ${name}. Use one that may write to it.`);
  }
  const facts = { url: found.html_url, defaultBranch: found.default_branch, isPublic: found.private === false };
  return { api, name, path: `/repos/${name}`, ...facts };
}
