/** Answers a request for a card's change. Nothing of it is written down. */
import {
  commandLine,
  DIFF_LIMITS,
  type Diff,
  type DiffFile,
  inTreeOrder,
  NEVER_ADMITTED,
  type Task,
} from '@steward/core';
import type { RunnerReply } from '@steward/protocol';
import pLimit from 'p-limit';
import { userOf } from '../host/agent-user.ts';
import { RunnerProblem } from '../host/problem.ts';
import type { Parts } from '../parts.ts';
import { listChanges, weigh } from './changes.ts';
import { withHunks } from './hunks.ts';
import { inScratch } from './scratch.ts';
import { findSides } from './sides.ts';
import { snapshotFolder } from './snapshot.ts';

const DIFFS_WAITING = 20;
/** Readers must not crowd out the agents. */
const inTurn = pLimit(2);

/** Where there are too many files, those with a flag are the last to be left out. */
const flaggedFirst = (a: DiffFile, b: DiffFile): number => Number(!a.flag) - Number(!b.flag);

export async function readDiff(parts: Pick<Parts, 'checkouts' | 'env'>, task: Task, only?: string): Promise<Diff> {
  const { git: source, ...sides } = await findSides(parts, task);
  const inFolder = sides.source === 'worktree';
  return inScratch(source, parts.env, async (git) => {
    const committed = await git.run(['rev-parse', `${sides.commit}^{tree}`]);
    const { tree, unread, unlisted } = inFolder
      ? await snapshotFolder(git)
      : { tree: committed, unread: [], unlisted: 0 };
    const unreadPaths = new Set(unread.map(({ path }) => path));
    const changes = (await listChanges(git, sides.base.commit, tree)).filter(({ file }) => !unreadPaths.has(file.path));
    const all = [...changes.map(({ file }) => file), ...unread].filter(({ path }) => path === (only ?? path));
    if (only && all.length === 0) throw new RunnerProblem('That file is not part of this change. Load the diff again.');

    const listed = new Set(all.toSorted(flaggedFirst).slice(0, DIFF_LIMITS.files));
    const weighed = await weigh(
      git,
      changes.filter(({ file }) => listed.has(file)),
    );
    const files = [...(await withHunks(git, weighed, Boolean(only))), ...unread.filter((file) => listed.has(file))];
    const range = [sides.base.commit, ...(inFolder ? [] : [sides.commit])].map((commit) => commit.slice(0, 12));
    // Git refuses another user's folder, whose settings could run a program.
    const owner = userOf(source.folder);
    return {
      ...sides,
      tree,
      uncommitted: tree !== committed || unread.length > 0,
      files: files.toSorted(inTreeOrder),
      unlisted: only ? 0 : unlisted + all.length - listed.size,
      command: commandLine([
        ...(owner ? ['sudo', '-u', owner.name] : []),
        'git',
        '-C',
        source.folder,
        'diff',
        ...range,
      ]),
    };
  });
}

export async function answerForDiff(parts: Parts, request: { taskId: string; file?: string }): Promise<RunnerReply> {
  const task = parts.tasks.get(request.taskId);
  if (!task) throw new RunnerProblem(NEVER_ADMITTED);
  const { projectId } = task;
  if (!parts.settings.of(projectId).shipContent) return { ask: 'diff', projectId, diff: null };
  if (inTurn.pendingCount >= DIFFS_WAITING) {
    throw new RunnerProblem(`${DIFFS_WAITING} diffs are waiting on this runner. Try again in a moment.`);
  }
  return { ask: 'diff', projectId, diff: await inTurn(() => readDiff(parts, task, request.file)) };
}
