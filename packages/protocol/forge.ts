/** Issues and pull requests, as they are stored in a task and cross the link. No token is ever among them. */
import { CHECK_STATES, FORGE_LIMITS, type ForgeWork, LIMITS, PULL_REQUEST_STATES } from '@steward/core';
import { z } from 'zod';
import { commit, filledText, id, instant, line, text } from './fields.ts';

const count = z.number().int().nonnegative();
/** It becomes a link on a page. */
export const webAddress = z.url({ protocol: /^https?$/ }).max(LIMITS.pathChars);
const problem = text(LIMITS.detailChars).nullable();
const commentIds = z.array(text(LIMITS.nameChars)).max(FORGE_LIMITS.sentComments);

export const issueRecord = z.object({ number: count, title: line(LIMITS.titleChars), url: webAddress });
export const issueWithBody = issueRecord.extend({ body: text(LIMITS.briefChars) });
export type IssueWithBody = z.output<typeof issueWithBody>;

const REFERENCE = `must be an issue’s number or URL, of ${FORGE_LIMITS.referenceChars} characters at most`;
/** `12`, `#12` or a URL. */
export const issueReference = z.union([z.number(), line(FORGE_LIMITS.referenceChars)], REFERENCE);

export const pullRequestRecord = z.object({
  number: count,
  url: webAddress,
  state: z.enum(PULL_REQUEST_STATES),
  head: commit,
  base: text(LIMITS.pathChars),
  againstDefault: z.boolean(),
  mergedAt: instant.nullable(),
  conflict: z.boolean(),
  checks: z
    .array(z.object({ name: text(LIMITS.titleChars), state: z.enum(CHECK_STATES), url: webAddress.nullable() }))
    .max(FORGE_LIMITS.checks),
  newComments: count,
});

export const forgeWork = z.object({
  issue: issueRecord.nullable(),
  owesIssue: z.boolean(),
  pullRequest: pullRequestRecord.nullable(),
  owesPullRequest: z.enum(['finished', 'asked']).nullable(),
  described: text(LIMITS.nameChars).nullable(),
  sentComments: commentIds,
  problem,
}) satisfies z.ZodType<ForgeWork>;

/** A checkout's repository on its forge. `problem` says why the runner cannot open issues and pull requests there. */
export const forgeRecord = z.object({ repository: text(LIMITS.pathChars), url: webAddress, problem });
export type ForgeRecord = z.output<typeof forgeRecord>;

/** Feedback made of what is wrong with a pull request, and the comments that it quotes. */
const findings = z.object({ text: filledText(LIMITS.messageChars), comments: commentIds });
export type Findings = z.output<typeof findings>;

/** None of these needs the forge, so none can hold up a Stop behind it. */
export const forgeOrders = [
  /** Null unlinks. */
  z.object({ verb: z.literal('link'), issue: issueRecord.nullable() }),
  z.object({ verb: z.literal('open_pull_request') }),
  findings.extend({ verb: z.literal('send_back'), round: count }),
] as const;

export const forgeRequests = [
  z.object({ ask: z.literal('issue'), projectId: id, reference: line(FORGE_LIMITS.referenceChars) }),
  z.object({ ask: z.literal('findings'), taskId: id }),
] as const;

export const forgeReplies = [
  z.object({ ask: z.literal('issue'), issue: issueWithBody }),
  z.object({ ask: z.literal('findings'), findings: findings.nullable() }),
] as const;
