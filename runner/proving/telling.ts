/** What an agent is told of its contract, and of why its work came back. */
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { CONTRACT_FILE, commandLine, judgesIn, type PinnedContract, type Task } from '@steward/core';
import { readIfPresent, replaceFile } from '../host/files.ts';
import type { Parts } from '../parts.ts';
import { setbackFile } from '../rounds/lines.ts';
import { loopFolder } from './job.ts';
import { contractInForce } from './pin.ts';

const NAMED_CONFLICTS = 50;

const keptSetback = (parts: Parts, task: Task): string => join(loopFolder(parts, task), 'setback.md');

/** It holds gate output, so it stays on the host. A later round hears it too, if this one is stopped first. */
export function keepSetback(parts: Parts, task: Task, text: string | null): void {
  if (text) replaceFile(keptSetback(parts, task), text);
  else rmSync(keptSetback(parts, task), { force: true });
}

/** Puts it where the agent may read. */
export function handOverSetback(parts: Parts, task: Task): void {
  const text = readIfPresent(keptSetback(parts, task))?.toString() ?? 'Run the gates yourself to see why.';
  replaceFile(setbackFile(task, parts.home.round(task.id, task.rounds.length)), text);
}

/** Steward has fetched it, so an agent without a network can do this too. */
const bringIn = (task: Task, commit: string): string =>
  `Run \`git merge ${commit}\` to bring in the newest ${task.base?.branch}`;

export function conflictNote(task: Task, base: string, files: string[]): string {
  const list = files.slice(0, NAMED_CONFLICTS).map((file) => `- ${file}`);
  const how = `${bringIn(task, base)}, resolve the conflicts, commit, and call finish again.`;
  return `${task.base?.branch} has moved, and conflicts with your work in:\n\n${list.join('\n')}\n\n${how}\n`;
}

export const behindNote = (task: Task, base: string): string =>
  `Your work was checked together with newer commits that your worktree lacks. ${bringIn(task, base)} first, or this may not show there.`;

function describeTerms({ contract: { gates, reviews, forbiddenPaths } }: PinnedContract): string[] {
  const forbidden = [
    CONTRACT_FILE,
    ...forbiddenPaths,
    ...judgesIn({ reviews }).flatMap(({ rubricFile }) => rubricFile ?? []),
  ];
  const checks = [
    'When you finish, Steward runs these gates on a clean checkout of your commit, and the work is done only if all of them pass. Run them yourself first:',
    ...gates.map(({ name, argv }) => `- ${name}: ${commandLine(argv)}`),
    ...(reviews.length > 0 ? ['Another model then reviews the change, and may send it back.'] : []),
  ];
  const rules = `Do not add, change, move or delete any of these, and do not edit node_modules by hand. Either stops the task:`;
  return [gates.length > 0 ? checks.join('\n') : '', [rules, ...forbidden.map((path) => `- ${path}`)].join('\n')];
}

/** For the opening prompt. Empty for a task with no contract. */
export async function termsOf(parts: Parts, task: Task): Promise<string> {
  const { loop, base } = task;
  const pinned = loop && (await contractInForce(parts, task, loop));
  if (!loop || !pinned) return '';
  const { commit } = loop.contract;
  const worktree = parts.checkouts.open(task.projectId).repository.git.in(task.worktree.path);
  const lacksIt =
    pinned.source === 'repository' && commit !== base?.commit && !(await worktree.isAncestor(commit, 'HEAD'));
  const setback = readIfPresent(keptSetback(parts, task))?.toString();
  return [
    setback && `This is how your work stood when it was last checked:\n\n${setback.trim()}`,
    lacksIt && `The contract has changed. ${bringIn(task, commit)} before you finish.`,
    ...describeTerms(pinned),
  ]
    .filter(Boolean)
    .join('\n\n');
}
