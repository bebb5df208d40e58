/** What a person wants to hear in their own channels. The web app's list is never muted. */
import type { PreferencesView } from '@steward/protocol';
import type { Caller } from '../access/caller.ts';
import { enterProject } from '../access/roles.ts';
import type { Control } from '../control.ts';
import { PROJECT_REF } from '../store.ts';
import { announceChannel } from './channels.ts';

export async function getPreferences({ prisma }: Control, caller: Caller): Promise<PreferencesView> {
  const { zone, quietFrom, quietUntil, memberships } = await prisma.user.findUniqueOrThrow({
    where: { id: caller.id },
    include: { memberships: { include: { project: PROJECT_REF }, orderBy: { project: { name: 'asc' } } } },
  });
  return {
    zone: zone ?? new Intl.DateTimeFormat().resolvedOptions().timeZone,
    quietHours: quietFrom && quietUntil ? { from: quietFrom, until: quietUntil } : null,
    projects: memberships.map(({ project, muted }) => ({ ...project, muted })),
  };
}

export async function setQuietHours(
  control: Control,
  caller: Caller,
  { quietHours }: Pick<PreferencesView, 'quietHours'>,
): Promise<PreferencesView> {
  const data = { quietFrom: quietHours?.from ?? null, quietUntil: quietHours?.until ?? null };
  await control.prisma.user.update({ where: { id: caller.id }, data });
  await announceChannel(control.prisma, { userId: caller.id });
  return getPreferences(control, caller);
}

export async function muteProject(
  control: Control,
  caller: Caller,
  { project, muted }: { project: string; muted: boolean },
): Promise<PreferencesView> {
  const { id: projectId } = await enterProject(control.prisma, caller, project, 'viewer');
  await control.prisma.member.updateMany({ where: { projectId, userId: caller.id }, data: { muted } });
  await announceChannel(control.prisma, { userId: caller.id });
  return getPreferences(control, caller);
}
