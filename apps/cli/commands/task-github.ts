import { pullRequestChips } from '@steward/core';
import type { CardDetail, CardView } from '@steward/protocol';
import type { Command } from 'commander';
import { api } from '../api.ts';
import { type Format, print } from '../output.ts';
import { defineOnTask, findTaskId } from './find-task.ts';

type Options = Format & { project?: string };

export function describePullRequest({ pullRequest: pull }: CardView): string | null {
  return pull && [`#${pull.number}`, ...pullRequestChips(pull).map(({ text }) => text), pull.url].join(' · ');
}

export const describeIssue = ({ issue }: CardView): string | null =>
  issue && `#${issue.number} ${issue.title} · ${issue.url}`;

const nameOf = ({ project, number }: CardView): string => `${project.name} #${number}`;

function afterLinking(card: CardDetail): string {
  if (card.pending) return `${nameOf(card)} · the change waits for its runner`;
  return `${nameOf(card)} ${card.issue ? `is linked to ${describeIssue(card)}` : 'has no issue'}`;
}

function afterOpening(card: CardDetail): string {
  if (card.pullRequest?.state === 'open') return `${nameOf(card)} · pull request ${describePullRequest(card)}`;
  return `${nameOf(card)} · its pull request is on its way. ${card.forgeProblem ?? `See \`steward task show ${card.id}\`.`}`;
}

export function addGitHubCommands(task: Command): void {
  defineOnTask(
    task,
    'link <task> <issue>',
    'Link an open issue, by its number or URL',
    'steward task link 12 345',
  ).action(async (reference: string, issue: string, options: Options) => {
    print(options, await api.issues.link({ id: await findTaskId(reference, options.project), issue }), afterLinking);
  });

  const plain = [
    ['unlink', 'Unlink the card from its issue', (id: string) => api.issues.unlink({ id }), afterLinking],
    [
      'open-pull-request',
      'Open a pull request for a card in review',
      (id: string) => api.pullRequests.open({ id }),
      afterOpening,
    ],
    [
      'send-back',
      'Give the agent its pull request’s failed checks, conflict and new comments',
      (id: string) => api.pullRequests.sendBack({ id }),
      (card: CardDetail) => `${nameOf(card)} is going back to its agent`,
    ],
  ] as const;
  for (const [name, summary, call, describe] of plain) {
    defineOnTask(task, `${name} <task>`, summary, `steward task ${name} 12`).action(
      async (reference: string, options: Options) =>
        print(options, await call(await findTaskId(reference, options.project)), describe),
    );
  }
}
