/** A conversation hears only of the tasks on its own runner, so a card that it owns is run there. */
import type { Caller } from '../access/caller.ts';
import { enterProject, inProjects, membershipsOf, type ProjectRef } from '../access/roles.ts';
import type { RunnerRef } from '../link/runners.ts';
import { Refusal } from '../refusal.ts';
import { RUNNER_REF, type Store } from '../store.ts';
import { wordFor } from './names.ts';

const MOST_CHOICES = 20;

type Owner = { id: string; runner: RunnerRef };

const idsOf = (owners: Owner[]): string =>
  owners
    .slice(0, MOST_CHOICES)
    .map(({ id }) => id)
    .join(', ');

const elsewhere = ({ id, runner }: Owner, rest: string): Refusal =>
  new Refusal('CONFLICT', `The conversation ${id} hears only of tasks on ${runner.name}${rest}`);

async function findOwner(store: Store, caller: Caller, wanted: string): Promise<Owner> {
  const all = await store.conversation.findMany({
    where: inProjects(await membershipsOf(store, caller)),
    include: { runner: RUNNER_REF },
    orderBy: { activeAt: 'desc' },
  });
  const exact = all.filter(({ id }) => id === wanted);
  const alike = all.filter(({ name }) => [name.toLowerCase(), wordFor(name)].includes(wanted.toLowerCase()));
  const [found, another] = exact.length > 0 ? exact : alike;
  if (another)
    throw new Refusal('BAD_REQUEST', `Several conversations are called ${wanted}. Say which: ${idsOf(alike)}.`);
  if (!found) {
    const next = all.length > 0 ? `Choose one of: ${idsOf(all)}.` : 'One begins with its first message to a world.';
    throw new Refusal('NOT_FOUND', `There is no conversation called ${wanted}. ${next}`);
  }
  await enterProject(store, caller, found.projectId, 'operator');
  return found;
}

/** `runner` is what the person chose, if anything. */
export async function chooseOwner(
  store: Store,
  caller: Caller,
  project: ProjectRef,
  { owner: wanted, runner }: { owner: string; runner?: string | null },
): Promise<{ ownerId: string; runner: string }> {
  const owner = await findOwner(store, caller, wanted);
  const { id: runnerId, name } = owner.runner;
  if (runner && runner !== runnerId && runner !== name) throw elsewhere(owner, '. Leave out the runner, or the owner.');
  if ((await store.checkout.count({ where: { projectId: project.id, runnerId } })) === 0) {
    throw elsewhere(owner, `, which has no checkout of ${project.name}. Add one there, or leave out the owner.`);
  }
  return { ownerId: owner.id, runner: runnerId };
}

/** For a draft that has been placed. */
export async function ownerOf(store: Store, card: { id: string; runner: RunnerRef | null }): Promise<string | null> {
  const where = { cards: { some: { id: card.id } } };
  const owner = await store.conversation.findFirst({ where, include: { runner: RUNNER_REF } });
  if (owner && card.runner && owner.runnerId !== card.runner.id) throw elsewhere(owner, '. Run this card there.');
  return owner?.id ?? null;
}
