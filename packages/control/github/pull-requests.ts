import { NOT_ON_GITHUB, pushedCandidates, seconds, statusOf } from '@steward/core';
import type { CardDetail, Order } from '@steward/protocol';
import type { Caller } from '../access/caller.ts';
import { enterCard } from '../access/roles.ts';
import { type Card, loadCard } from '../cards/card.ts';
import { getCard } from '../cards/views.ts';
import { issue, requireAcceptance, requireVerb } from '../commands/issue.ts';
import type { Control } from '../control.ts';
import { Refusal } from '../refusal.ts';
import { changeProject } from '../store.ts';
import { linkToForge } from './ask.ts';

const OPENING_WAIT_MS = seconds(5);

async function loadToOperate({ prisma }: Control, caller: Caller, id: string): Promise<Card> {
  await enterCard(prisma, caller, id, 'operator');
  return loadCard(prisma, id);
}

async function command(control: Control, caller: Caller, { id, project }: Card, order: Order): Promise<void> {
  const issued = await changeProject(control.prisma, project.id, async (tx) =>
    issue(tx, caller, await loadCard(tx, id), order),
  );
  await requireAcceptance(control, issued);
}

function whyNotOpen({ task, forge }: Card): string | null {
  if (!task || statusOf(task) !== 'review') return null;
  if (!forge) return NOT_ON_GITHUB;
  if (pushedCandidates(task).length === 0) return 'This card has pushed nothing, so there is no pull request to open.';
  return forge.problem;
}

/** The runner opens it a moment after it accepts the command, and whoever asked would like its address. */
async function awaitOpening({ changes, prisma }: Control, { id, project }: Card): Promise<void> {
  const watch = changes.watch(({ projectId }) => projectId === project.id);
  try {
    for (
      const deadline = Date.now() + OPENING_WAIT_MS;
      Date.now() < deadline;
      await watch.next(deadline - Date.now())
    ) {
      const work = (await loadCard(prisma, id)).task?.forge;
      if (!work?.owesPullRequest || work.problem) return;
    }
  } finally {
    watch.end();
  }
}

/** Asking again for one that is open, or on its way, changes nothing. */
export async function openPullRequest(control: Control, caller: Caller, { id }: { id: string }): Promise<CardDetail> {
  const card = await loadToOperate(control, caller, id);
  const work = card.task?.closed ? undefined : card.task?.forge;
  if (work?.pullRequest?.state !== 'open' && !work?.owesPullRequest) {
    const why = whyNotOpen(card);
    if (why) throw new Refusal('CONFLICT', why);
    await command(control, caller, card, { verb: 'open_pull_request' });
  }
  await awaitOpening(control, card);
  return getCard(control, caller, { id });
}

/** The order names the round that the person saw, so a second press starts no second round. */
export async function sendBack(control: Control, caller: Caller, { id }: { id: string }): Promise<CardDetail> {
  const card = await loadToOperate(control, caller, id);
  requireVerb(card, 'feedback');
  const { task } = card;
  if (task?.forge.pullRequest?.state !== 'open') {
    throw new Refusal('CONFLICT', 'This card has no open pull request. Give it feedback in your own words instead.');
  }
  const link = await linkToForge(control, card.project.id, task.runnerId);
  const findings = await link.ask({ ask: 'findings', taskId: id }, async (reply) => reply.findings);
  if (!findings) {
    throw new Refusal(
      'CONFLICT',
      'Its pull request has no failed check, conflict or new comment, so there is nothing to send.',
    );
  }
  await command(control, caller, card, { verb: 'send_back', round: task.rounds.length, ...findings });
  return getCard(control, caller, { id });
}
