/** Every feature reaches a project through here. What a person is no member of does not exist for them. */
import { hasRole, type Role } from '@steward/core';
import type { Prisma } from '@steward/db';
import { Refusal } from '../refusal.ts';
import type { Store } from '../store.ts';
import type { Caller } from './caller.ts';

export type ProjectRef = { id: string; name: string };
export type Membership = ProjectRef & { role: Role };

const visibleTo = (caller: Caller): Prisma.ProjectWhereInput => ({ members: { some: { userId: caller.id } } });

export async function membershipsOf(store: Store, caller: Caller): Promise<Membership[]> {
  const members = await store.member.findMany({
    where: { userId: caller.id },
    select: { role: true, project: { select: { id: true, name: true } } },
    orderBy: { project: { name: 'asc' } },
  });
  return members.map(({ project, role }) => ({ ...project, role }));
}

export const withArticle = (role: Role): string => `${role === 'viewer' ? 'a' : 'an'} ${role}`;

export function requireRole({ name, role }: Membership, needed: Role): void {
  if (hasRole(role, needed)) return;
  throw new Refusal(
    'FORBIDDEN',
    `You are ${withArticle(role)} in ${name}, and this needs ${withArticle(needed)}. Ask one of its administrators.`,
  );
}

export async function enterProject(store: Store, caller: Caller, nameOrId: string, needed: Role): Promise<Membership> {
  const all = await membershipsOf(store, caller);
  const found = all.find(({ id }) => id === nameOrId) ?? all.find(({ name }) => name === nameOrId);
  if (!found) throw new Refusal('NOT_FOUND', `You have no project called ${nameOrId}. Check the list of projects.`);
  requireRole(found, needed);
  return found;
}

/** The named project, or all of the caller's. */
export async function readableProjects(store: Store, caller: Caller, nameOrId?: string): Promise<Membership[]> {
  return nameOrId === undefined
    ? membershipsOf(store, caller)
    : [await enterProject(store, caller, nameOrId, 'viewer')];
}

export const operatesIn = (projects: Membership[], projectId: string): boolean =>
  projects.some(({ id, role }) => id === projectId && hasRole(role, 'operator'));

export const inProjects = (projects: ProjectRef[]): { projectId: { in: string[] } } => ({
  projectId: { in: projects.map(({ id }) => id) },
});

export const noSuchCard = (id: string): Refusal =>
  new Refusal('NOT_FOUND', `There is no card ${id} in your projects. Check its id in the list of cards.`);

/** The project that a card is in. */
export async function enterCard(store: Store, caller: Caller, id: string, needed: Role): Promise<Membership> {
  const card = await store.card.findFirst({ where: { id, project: visibleTo(caller) }, select: { projectId: true } });
  if (!card) throw noSuchCard(id);
  return enterProject(store, caller, card.projectId, needed);
}

export function requireOwner(caller: Caller): void {
  if (caller.isOwner) return;
  throw new Refusal(
    'FORBIDDEN',
    'Only the owner of this Steward can add a project. Ask them to add it and invite you.',
  );
}
