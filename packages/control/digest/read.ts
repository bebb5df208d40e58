import type { Prisma } from '@steward/db';
import type { DigestView } from '@steward/protocol';
import type { Caller } from '../access/caller.ts';
import { enterProject, inProjects, membershipsOf, type ProjectRef, readableProjects } from '../access/roles.ts';
import type { Control } from '../control.ts';
import type { PageRequest } from '../paging.ts';
import { Refusal } from '../refusal.ts';
import { iso, type Store } from '../store.ts';
import { composeDigest } from './compose.ts';
import { startFor } from './due.ts';
import { audienceOf, historyOf, zoneOf } from './history.ts';
import { viewDigest, WITH_PROJECT } from './views.ts';
import { watchersOf } from './watch.ts';

const NEWEST_FIRST = [{ to: 'desc' as const }, { id: 'desc' as const }];

/** Those that were written for the caller, and their zone's from before they joined. */
async function theirs(store: Store, { id: userId }: Caller, projects: ProjectRef[]): Promise<Prisma.DigestWhereInput> {
  const members = await store.member.findMany({
    where: { userId, ...inProjects(projects) },
    include: { user: { select: { zone: true } } },
  });
  const earlier = members.map(({ projectId, createdAt, user }) => ({
    ...{ projectId, zone: zoneOf(user.zone), to: { lte: createdAt } },
    kind: 'daily' as const,
  }));
  return { ...inProjects(projects), OR: [{ readers: { has: userId } }, ...earlier] };
}

async function daySoFar(control: Control, caller: Caller, { id, name }: ProjectRef): Promise<DigestView> {
  const { prisma } = control;
  const history = await historyOf(prisma, id);
  const reader = history.readers.find((one) => one.id === caller.id);
  // A window leaves out its last instant, and the day so far includes this one.
  const window = { from: reader ? startFor(history, reader) : history.createdAt, to: Date.now() + 1 };
  return {
    ...{ id: null, kind: 'daily', project: { id, name }, zone: reader?.zone ?? zoneOf(null), summary: null },
    ...{ preview: true, from: iso(window.from), to: iso(window.to) },
    ...(await composeDigest(prisma, id, window, await watchersOf(prisma, control, [id]))),
  };
}

/** Null while Steward is switched off in the project. */
async function current(
  control: Control,
  caller: Caller,
  project: ProjectRef,
  preview: boolean,
): Promise<DigestView | null> {
  const { prisma } = control;
  if (!(await audienceOf(prisma, project.id)).settings.enabled) return null;
  if (preview) return daySoFar(control, caller, project);
  const where = await theirs(prisma, caller, [project]);
  const latest = await prisma.digest.findFirst({ where, include: WITH_PROJECT, orderBy: NEWEST_FIRST });
  return latest ? viewDigest(latest) : daySoFar(control, caller, project);
}

export async function currentDigests(
  control: Control,
  caller: Caller,
  projects: ProjectRef[],
  preview = false,
): Promise<DigestView[]> {
  const digests = await Promise.all(projects.map((project) => current(control, caller, project, preview)));
  return digests.filter((digest) => digest !== null);
}

export async function getDigest(
  control: Control,
  caller: Caller,
  input: { project: string; preview: boolean },
): Promise<DigestView> {
  const project = await enterProject(control.prisma, caller, input.project, 'viewer');
  const digest = await current(control, caller, project, input.preview);
  if (digest) return digest;
  throw new Refusal(
    'CONFLICT',
    `Steward is switched off in ${project.name}, so there is no digest. Switch it on in the project’s settings.`,
  );
}

/** Any member may follow a link to any of a project's daily digests. One about a time away is its person's alone. */
export async function openDigest({ prisma }: Control, caller: Caller, { id }: { id: string }): Promise<DigestView> {
  const projects = await membershipsOf(prisma, caller);
  const where = { id, ...inProjects(projects), OR: [{ userId: null }, { userId: caller.id }] };
  const digest = await prisma.digest.findFirst({ where, include: WITH_PROJECT });
  if (digest) return viewDigest(digest);
  throw new Refusal('NOT_FOUND', `There is no digest ${id} in your projects. Check its id in the list of digests.`);
}

export async function listDigests(
  { prisma }: Control,
  caller: Caller,
  { project, before, limit }: PageRequest & { project?: string },
): Promise<{ entries: DigestView[]; next: string | null }> {
  const where = await theirs(prisma, caller, await readableProjects(prisma, caller, project));
  const last = before ? await prisma.digest.findFirst({ where: { ...where, id: before } }) : null;
  if (before && !last)
    throw new Refusal('BAD_REQUEST', 'before is not a cursor. Pass the `next` of the previous page.');
  const older = last ? { OR: [{ to: { lt: last.to } }, { to: last.to, id: { lt: last.id } }] } : {};
  const rows = await prisma.digest.findMany({
    where: { AND: [where, older] },
    include: WITH_PROJECT,
    orderBy: NEWEST_FIRST,
    take: limit + 1,
  });
  const entries = rows.slice(0, limit).map(viewDigest);
  return { entries, next: (rows.length > limit && entries.at(-1)?.id) || null };
}
