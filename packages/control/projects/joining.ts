/** Which project a new checkout belongs to, if there is one already. */
import { isSameRemote } from '@steward/core';
import { checkoutRecord, type Proposal } from '@steward/protocol';
import type { ProjectRef } from '../access/roles.ts';
import type { RunnerRow } from '../runners/find.ts';
import { vitalsOf } from '../runners/vitals.ts';
import type { Store } from '../store.ts';

export const remotesOf = ({ checkouts }: { checkouts: { record: unknown }[] }): string[] =>
  checkouts.flatMap(({ record }) => checkoutRecord.parse(record).remote ?? []);

/**
 * The oldest project with the same remote, or of several the one called `name`. A runner has one checkout of a project,
 * so a second clone on one host makes a project of its own, unless the host has lost the first.
 */
export async function projectToJoin(
  store: Store,
  runner: RunnerRow,
  { remote }: Pick<Proposal, 'remote'>,
  name?: string,
): Promise<ProjectRef | null> {
  if (remote === null) return null;
  const onHost = vitalsOf(runner)?.projectIds;
  const projects = await store.project.findMany({ include: { checkouts: true }, orderBy: { createdAt: 'asc' } });
  const fitting = projects.filter(({ id, checkouts }) => {
    const isThere = checkouts.some(({ runnerId }) => runnerId === runner.id) && onHost?.includes(id) !== false;
    return !isThere && remotesOf({ checkouts }).some((known) => isSameRemote(known, remote));
  });
  const found = fitting.find((project) => project.name === name) ?? fitting[0];
  return found ? { id: found.id, name: found.name } : null;
}
