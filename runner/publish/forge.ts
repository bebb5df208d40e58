/** What the runner needs of a forge. `runner/github` is one. Each failure is a `RunnerProblem` that is fit to show. */
import type { Issue, PullRequest, PullRequestCheck, Task } from '@steward/core';
import type { ForgeRecord, IssueWithBody } from '@steward/protocol';
import { RunnerProblem } from '../host/problem.ts';

/** The forge failed, or refused the runner itself. */
export class ForgeProblem extends RunnerProblem {}

export type Comment = { id: string; by: string; text: string; file: string | null; line: number | null };
export type FailedCheck = { name: string; url: string | null; output: string };

/** `conflict` is null while the forge is still working it out. */
export type FoundPullRequest = Omit<PullRequest, 'checks' | 'newComments' | 'conflict'> & { conflict: boolean | null };

export type Forge = {
  /** Refuses anything but an open issue of this repository, with the reason. */
  openIssue(reference: string): Promise<IssueWithBody>;
  /** The issue that was created for this task before, or else a new one. Null where issues are switched off. */
  ensureIssue(task: Task): Promise<Issue | null>;
  /** The open pull request from the task's branch, whoever opened it, or else the newest. */
  findPullRequest(task: Task): Promise<FoundPullRequest | null>;
  createPullRequest(task: Task): Promise<void>;
  /** False if the forge will not. */
  reopen(number: number): Promise<boolean>;
  /** Writes Steward's own part of the description, and leaves the rest. */
  writeDescription(number: number, task: Task): Promise<void>;
  checks(commit: string): Promise<PullRequestCheck[]>;
  failedChecks(commit: string): Promise<FailedCheck[]>;
  /** Oldest first. */
  comments(number: number): Promise<Comment[]>;
};

/** `forge` is null when `record` has a problem. */
export type Connection = { record: ForgeRecord; forge: Forge | null };
