/** Makes again the projects that a runner has and the database lacks. One that exists is never joined this way. */
import { DEFAULT_SETTINGS } from '@steward/core';
import { checkoutRecord, type KnownProject, type Snapshot } from '@steward/protocol';
import { recordActivity } from '../activity/record.ts';
import type { RunnerRef } from '../link/runners.ts';
import { announce } from '../live/changes.ts';
import { type Store, toJson } from '../store.ts';
import { freeName } from './names.ts';

/** A runner whose journal was lost too reports the rest in a moment. */
const UNREPORTED = { remote: null, setup: [], copy: [], forge: null, hindrances: [] };

async function missing(tx: Store, known: KnownProject[]): Promise<KnownProject[]> {
  const present = await tx.project.findMany({ select: { id: true } });
  return known.filter(({ projectId }) => !present.some(({ id }) => id === projectId));
}

function describeRebuild({ projectId, settings }: KnownProject, { tasks }: Snapshot, runner: RunnerRef): string {
  const count = tasks.filter((task) => task.projectId === projectId).length;
  const cards = `${count} ${count === 1 ? 'card' : 'cards'} and ${settings ? 'its last' : 'default'} settings`;
  return `Rebuilt from ${runner.name}, with ${cards}. Drafts, other members, channels and the daily ceiling are not kept on a runner`;
}

/** Returns their ids. */
export async function rebuildProjects(tx: Store, runnerId: string, snapshot: Snapshot): Promise<Set<string>> {
  const rebuilt = new Set<string>();
  if ((await missing(tx, snapshot.projects ?? [])).length === 0) return rebuilt;
  // Two runners may bring the same project, or the same name, at once.
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('steward rebuild'))`;
  const owner = await tx.user.findFirstOrThrow({ where: { isOwner: true } });
  const runner = await tx.runner.findUniqueOrThrow({ where: { id: runnerId } });
  const taken = (await tx.project.findMany({ select: { name: true } })).map(({ name }) => name);

  for (const project of await missing(tx, snapshot.projects ?? [])) {
    const { projectId, path, settings = DEFAULT_SETTINGS } = project;
    if (rebuilt.has(projectId)) continue;
    const name = freeName(project.name ?? path.replace(/.*\/(?=.)/, ''), taken);
    const checkout = checkoutRecord.parse({ ...project, ...UNREPORTED });
    await tx.project.create({
      data: {
        ...{ id: projectId, name, settings },
        members: { create: { userId: owner.id, role: 'administrator' } },
        checkouts: { create: { runnerId, record: toJson(checkoutRecord, checkout) } },
      },
    });
    const text = describeRebuild(project, snapshot, runner);
    await recordActivity(tx, { projectId, type: 'project', event: 'added', text });
    await announce(tx, { topic: 'me', projectId: null, userId: owner.id });
    taken.push(name);
    rebuilt.add(projectId);
  }
  return rebuilt;
}
