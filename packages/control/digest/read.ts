import type { Digest } from '@steward/db';
import type { DigestView } from '@steward/protocol';
import type { Caller } from '../access/caller.ts';
import { enterProject, type ProjectRef } from '../access/roles.ts';
import type { Control } from '../control.ts';
import { settingsOf } from '../projects/settings.ts';
import { Refusal } from '../refusal.ts';
import { iso, type Store } from '../store.ts';
import { composeDigest, digestContent } from './compose.ts';
import type { DigestHistory } from './due.ts';

export async function historyOf(store: Store, id: string): Promise<DigestHistory & { latest: Digest | undefined }> {
  const project = await store.project.findUniqueOrThrow({ where: { id } });
  const [latest] = await store.digest.findMany({ where: { projectId: id }, orderBy: { to: 'desc' }, take: 1 });
  const last = latest ? { ...latest, to: latest.to.getTime() } : null;
  return { settings: settingsOf(project), createdAt: project.createdAt.getTime(), last, latest };
}

/** Null while Steward is switched off in the project. */
async function viewDigest(store: Store, { id, name }: ProjectRef, preview: boolean): Promise<DigestView | null> {
  const { settings, createdAt, last, latest } = await historyOf(store, id);
  if (!settings.enabled) return null;
  const project = { id, name };
  if (latest && !preview) {
    return { project, preview, from: iso(latest.from), to: iso(latest.to), ...digestContent.parse(latest.content) };
  }
  // A window leaves out its last instant, and the day so far includes this one.
  const window = { from: last?.to ?? createdAt, to: Date.now() + 1 };
  const content = await composeDigest(store, id, window);
  return { project, preview: true, from: iso(window.from), to: iso(window.to), ...content };
}

export async function currentDigests(store: Store, projects: ProjectRef[]): Promise<DigestView[]> {
  const digests = await Promise.all(projects.map((project) => viewDigest(store, project, false)));
  return digests.filter((digest) => digest !== null);
}

export async function getDigest(
  { prisma }: Control,
  caller: Caller,
  input: { project: string; preview: boolean },
): Promise<DigestView> {
  const project = await enterProject(prisma, caller, input.project, 'viewer');
  const digest = await viewDigest(prisma, project, input.preview);
  if (digest) return digest;
  throw new Refusal(
    'CONFLICT',
    `Steward is switched off in ${project.name}, so there is no digest. Switch it on in the project’s settings.`,
  );
}
