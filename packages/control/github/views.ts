import { hasFindings, mayOpenPullRequest, outranMerge, type Task } from '@steward/core';
import type { CardDetail, CardView } from '@steward/protocol';
import type { Card } from '../cards/card.ts';

function viewPullRequest(task: Task): CardView['pullRequest'] {
  if (!task.forge.pullRequest) return null;
  const { mergedAt: _, ...pull } = task.forge.pullRequest;
  return { ...pull, hasFindings: hasFindings(pull), outrun: outranMerge(task) };
}

export const viewForgeWork = ({ issue, task }: Card): Pick<CardView, 'issue' | 'pullRequest' | 'forgeProblem'> => ({
  issue,
  pullRequest: task && viewPullRequest(task),
  forgeProblem: task && !task.closed ? task.forge.problem : null,
});

export function viewForge({ forge, task }: Card): CardDetail['forge'] {
  if (!forge) return null;
  const live = task?.closed ? null : task;
  const between = live?.base && mayOpenPullRequest(live) ? [live.base.branch, live.branch] : null;
  const range = between?.map((branch) => branch.split('/').map(encodeURIComponent).join('/')).join('...');
  return {
    ...forge,
    creatingIssue: live?.forge.owesIssue ?? false,
    openingPullRequest: Boolean(live?.forge.owesPullRequest),
    compareUrl: range ? `${forge.url}/compare/${range}?expand=1` : null,
  };
}
