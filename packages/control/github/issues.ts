/** A card's issue. A draft's is ours to change; an admitted card's changes by command. */
import type { Issue } from '@steward/core';
import { Prisma } from '@steward/db';
import type { CardDetail, IssueWithBody } from '@steward/protocol';
import type { Caller } from '../access/caller.ts';
import { enterCard, enterProject } from '../access/roles.ts';
import { recordActivity } from '../activity/record.ts';
import { loadCard } from '../cards/card.ts';
import { standingOf } from '../cards/standing.ts';
import { getCard } from '../cards/views.ts';
import { issue as issueCommand, requireAcceptance, requireVerb } from '../commands/issue.ts';
import type { Control } from '../control.ts';
import { announce } from '../live/changes.ts';
import { changeProject } from '../store.ts';
import { askForIssue } from './ask.ts';

type Reference = { issue: string | number };

/** For operators, since it reads with the runner's token. */
export async function findIssue(
  control: Control,
  caller: Caller,
  { project, issue }: Reference & { project: string },
): Promise<IssueWithBody> {
  return askForIssue(control, (await enterProject(control.prisma, caller, project, 'operator')).id, issue);
}

async function setIssue(
  control: Control,
  caller: Caller,
  projectId: string,
  id: string,
  issue: Issue | null,
): Promise<CardDetail> {
  const command = await changeProject(control.prisma, projectId, async (tx) => {
    const card = await loadCard(tx, id);
    requireVerb(card, 'edit');
    if (card.pending.length === 0 && card.issue?.url === issue?.url && !card.task?.forge.owesIssue) return null;
    // Also while its Run is on the way, so that a refusal does not take the link with it.
    if (!card.task)
      await tx.card.update({ where: { id }, data: { issue: issue ?? Prisma.DbNull, updatedAt: new Date() } });
    if (standingOf(card).status !== 'draft') return issueCommand(tx, caller, card, { verb: 'link', issue });
    const news = issue
      ? { event: 'issue_linked', text: `Linked to issue #${issue.number}` }
      : { event: 'issue_unlinked', text: 'Unlinked from its issue' };
    await recordActivity(tx, { ...news, projectId, cardId: id, type: 'card', by: caller.name });
    await announce(tx, { topic: 'tasks', projectId });
    return null;
  });
  if (command) await requireAcceptance(control, command);
  return getCard(control, caller, { id });
}

export async function linkIssue(
  control: Control,
  caller: Caller,
  input: Reference & { id: string },
): Promise<CardDetail> {
  const project = await enterCard(control.prisma, caller, input.id, 'operator');
  const { body: _, ...issue } = await askForIssue(control, project.id, input.issue);
  return setIssue(control, caller, project.id, input.id, issue);
}

export async function unlinkIssue(control: Control, caller: Caller, { id }: { id: string }): Promise<CardDetail> {
  return setIssue(control, caller, (await enterCard(control.prisma, caller, id, 'operator')).id, id, null);
}
