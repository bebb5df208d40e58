import { findingsOf, hasRole, openPause, type Round, type Task, type TaskLoop, type TaskStatus } from '@steward/core';
import type { Prisma } from '@steward/db';
import { type CardDetail, type CardView, type RoundView, verbOf } from '@steward/protocol';
import type { Caller } from '../access/caller.ts';
import { enterCard, inProjects, type Membership, operatesIn, readableProjects } from '../access/roles.ts';
import { viewUnwatched } from '../alarms/unwatched.ts';
import type { Control } from '../control.ts';
import { viewForge, viewForgeWork } from '../github/views.ts';
import { viewIncidents } from '../incidents/views.ts';
import { viewRunner } from '../link/runners.ts';
import { placesFor } from '../moving/places.ts';
import { spendOfCard } from '../spend/totals.ts';
import { iso, isoOrNull, type Store } from '../store.ts';
import { briefOf, type Card, loadCard, loadCards } from './card.ts';
import { standingOf } from './standing.ts';

export function viewCard(card: Card, mayOperate: boolean): CardView {
  const { id, number, project, position, refusal } = card;
  const { status, column, chip, need, verbs } = standingOf(card);
  const newest = card.pending.findLast(({ order }) => order.verb !== 'move');
  return {
    id,
    number,
    project,
    position,
    refusal,
    status,
    column,
    chip,
    need: need && { text: need.text, since: iso(need.since) },
    unwatched: viewUnwatched(card.unwatched),
    onPrompt: card.incident?.kind === 'permission_prompt',
    liveOn: card.task?.liveOn ?? [],
    pausedTree: (card.task && openPause(card.task)?.tree) ?? null,
    verbs: mayOperate ? verbs : [],
    pending: newest && !card.task?.closed ? verbOf(newest.order) : null,
    runnerName: status === 'draft' ? null : (card.runner?.name ?? null),
    origin: card.task?.origin ?? null,
    owner: card.task?.owner ?? null,
    chosenRunner: card.chosen,
    branch: card.task?.branch ?? null,
    createdAt: iso(card.createdAt),
    updatedAt: iso(card.updatedAt),
    ...card.fields,
    ...viewForgeWork(card),
  };
}

export async function viewCards(
  store: Store,
  projects: Membership[],
  where: Prisma.CardWhereInput,
): Promise<CardView[]> {
  const cards = await loadCards(store, { ...where, ...inProjects(projects) });
  return cards.map((card) => viewCard(card, operatesIn(projects, card.project.id)));
}

export async function listCards(
  { prisma }: Control,
  caller: Caller,
  { project, status }: { project?: string; status?: TaskStatus },
): Promise<CardView[]> {
  const projects = await readableProjects(prisma, caller, project);
  if (!status) return viewCards(prisma, projects, {});
  // A row says `draft` until the runner has admitted it.
  const cards = await viewCards(prisma, projects, { status: { in: [status, 'draft'] } });
  return cards.filter((card) => card.status === status);
}

function viewRound({
  number,
  request,
  phase,
  agent,
  model,
  startedAt,
  ending,
  questions,
  candidate,
}: Round): RoundView {
  return {
    ...{ number, cause: request.cause, by: request.by, feedback: request.feedback, phase, agent, model },
    startedAt: iso(startedAt),
    endedAt: isoOrNull(ending?.at ?? null),
    outcome: ending?.outcome ?? null,
    failure: ending?.failure ?? null,
    questions: questions.map(({ text, askedAt, excerpt, answer }) => ({
      text,
      excerpt,
      askedAt: iso(askedAt),
      answer: answer && { ...answer, at: iso(answer.at) },
    })),
    candidate: candidate && {
      commit: candidate.commit,
      summary: candidate.summary,
      publication: candidate.publication,
      notDirect: candidate.notDirect,
    },
  };
}

const viewNotes = ({ notes, notesHeard }: Task): CardDetail['notes'] =>
  notes.map((note, index) => ({ ...note, at: iso(note.at), heard: index < notesHeard }));

function viewLoop({ contract, limits, last, iterations }: TaskLoop): CardDetail['loop'] {
  return { contract, limits, last, iterations: iterations.length };
}

export async function getCard(control: Control, caller: Caller, { id }: { id: string }): Promise<CardDetail> {
  const { prisma } = control;
  const { role } = await enterCard(prisma, caller, id, 'viewer');
  const card = await loadCard(prisma, id);
  return {
    ...viewCard(card, hasRole(role, 'operator')),
    brief: await briefOf(prisma, id),
    agentBrief: card.task?.agentBrief ? { ...card.task.agentBrief, at: iso(card.task.agentBrief.at) } : null,
    runner: card.runner && viewRunner(control, card.runner),
    moving: await placesFor(control, prisma, card),
    base: card.task?.base ?? null,
    worktree: card.task?.worktree ?? null,
    forge: viewForge(card),
    notes: card.task ? viewNotes(card.task) : [],
    procedure: card.task?.procedure ? { ...card.task.procedure, findings: findingsOf(card.task) } : null,
    closingNote: card.task?.closed?.note ?? null,
    rounds: card.task?.rounds.map(viewRound) ?? [],
    loop: card.task?.loop ? viewLoop(card.task.loop) : null,
    proof: card.task?.proof ? { ...card.task.proof, at: iso(card.task.proof.at) } : null,
    spend: await spendOfCard(prisma, card),
    incidents: await viewIncidents(prisma, { cardId: id }),
  };
}
