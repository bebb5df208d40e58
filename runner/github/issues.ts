import { hours, type Issue, LIMITS, type Task } from '@steward/core';
import { type IssueWithBody, webAddress } from '@steward/protocol';
import { z } from 'zod';
import { RunnerProblem } from '../host/problem.ts';
import { hasStatus, parseAnswer } from './api.ts';
import type { Repository } from './repository.ts';
import { foreignLine, foreignText, issueBody, markOf, titleOf } from './text.ts';

/** How far this host's clock may be ahead of GitHub's. */
const CLOCK_SKEW_MS = hours(24);
const SEARCHED_PAGES = 50;

const issue = z.object({
  number: z.number(),
  title: foreignLine,
  html_url: webAddress,
  pull_request: z.unknown().optional(),
});
const whole = issue.extend({ state: z.string(), body: foreignText(LIMITS.briefChars) });
const listed = z.array(issue.extend({ created_at: z.string(), body: foreignText(200) }));

const recordOf = ({ number, title, html_url }: z.output<typeof issue>): Issue => ({ number, title, url: html_url });

export async function openIssue({ api, path, name }: Repository, number: number): Promise<IssueWithBody> {
  const refuse = (why: string): never => {
    throw new RunnerProblem(why);
  };
  const found = await api.get(`${path}/issues/${number}`, whole).catch((error: unknown) => {
    if (hasStatus(error, 301)) refuse(`#${number} was transferred to another repository. Link an issue in ${name}.`);
    if (hasStatus(error, 404)) refuse(`There is no issue #${number} in ${name}. Check the number.`);
    if (hasStatus(error, 410)) refuse(`#${number} was deleted, or ${name} has issues switched off.`);
    throw error;
  });
  if (found.pull_request) refuse(`#${number} is a pull request, not an issue. Link the issue that it is for.`);
  if (found.state !== 'open') refuse(`#${number} is closed. Reopen it on GitHub, or link an open issue.`);
  return { ...recordOf(found), body: found.body };
}

/** By the list, because GitHub's search lags behind. */
async function findOwnIssue({ api, path }: Repository, task: Task): Promise<Issue | null> {
  const earliest = task.admittedAt - CLOCK_SKEW_MS;
  const newestFirst = `${path}/issues?state=all&sort=created&direction=desc`;
  for await (const { data, hasNext } of api.pages(newestFirst, listed, SEARCHED_PAGES)) {
    const own = data.find(({ body, pull_request }) => !pull_request && body.includes(markOf(task)));
    if (own) return recordOf(own);
    if (!hasNext || data.some(({ created_at }) => Date.parse(created_at) < earliest)) return null;
  }
  throw new RunnerProblem('There are too many new issues to tell whether this card has one. Link one by hand.');
}

export async function ensureIssue(repository: Repository, task: Task): Promise<Issue | null> {
  const { api, path } = repository;
  try {
    const own = await findOwnIssue(repository, task);
    if (own) return own;
    const created = await api.write('POST', `${path}/issues`, { title: titleOf(task), body: issueBody(task) });
    return recordOf(parseAnswer(issue, created));
  } catch (error) {
    if (hasStatus(error, 410)) return null;
    throw error;
  }
}
