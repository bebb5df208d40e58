import type { Role } from '@steward/core';
import type { MemberView } from '@steward/protocol';
import { recordProjectActivity } from '../activity/record.ts';
import type { Control } from '../control.ts';
import { announce } from '../live/changes.ts';
import { Refusal } from '../refusal.ts';
import { changeProject, type Store } from '../store.ts';
import type { Caller } from './caller.ts';
import { enterProject, type ProjectRef, withArticle } from './roles.ts';

type MemberInput = { project: string; id: string };

async function membersOf(store: Store, projectId: string): Promise<MemberView[]> {
  const members = await store.member.findMany({
    where: { projectId },
    select: { role: true, user: { select: { id: true, name: true, email: true } } },
    orderBy: { createdAt: 'asc' },
  });
  return members.map(({ user, role }) => ({ ...user, role }));
}

export async function listMembers(
  { prisma }: Control,
  caller: Caller,
  input: { project: string },
): Promise<MemberView[]> {
  return membersOf(prisma, (await enterProject(prisma, caller, input.project, 'viewer')).id);
}

/** The member who is about to have `role`, or none. An administrator who stops being one takes their invitations along. */
async function prepareChange(tx: Store, project: ProjectRef, id: string, role: Role | null): Promise<MemberView> {
  const members = await membersOf(tx, project.id);
  const member = members.find((each) => each.id === id);
  if (!member) throw new Refusal('NOT_FOUND', `${project.name} has no member ${id}. Check its list of members.`);
  if (member.role !== 'administrator' || role === 'administrator') return member;
  if (!members.some((other) => other !== member && other.role === 'administrator')) {
    throw new Refusal(
      'CONFLICT',
      `${member.name} is the last administrator of ${project.name}. Make someone else an administrator first.`,
    );
  }
  await tx.invitation.deleteMany({ where: { projectId: project.id, invitedById: id } });
  return member;
}

export async function setRole(
  { prisma }: Control,
  caller: Caller,
  { id, role, ...input }: MemberInput & { role: Role },
): Promise<MemberView> {
  const project = await enterProject(prisma, caller, input.project, 'administrator');
  return changeProject(prisma, project.id, async (tx) => {
    const member = await prepareChange(tx, project, id, role);
    if (member.role === role) return member;
    await tx.member.updateMany({ where: { projectId: project.id, userId: id }, data: { role } });
    await recordProjectActivity(tx, project.id, 'members', `${member.name} is now ${withArticle(role)}`, caller.name);
    await announce(tx, { topic: 'tasks', projectId: project.id, userId: id });
    return { ...member, role };
  });
}

export async function removeMember({ prisma }: Control, caller: Caller, { id, ...input }: MemberInput): Promise<void> {
  const project = await enterProject(prisma, caller, input.project, 'administrator');
  await changeProject(prisma, project.id, async (tx) => {
    const member = await prepareChange(tx, project, id, null);
    await tx.member.deleteMany({ where: { projectId: project.id, userId: id } });
    await recordProjectActivity(tx, project.id, 'members', `${member.name} was removed`, caller.name);
    for (const topic of ['project', 'tasks', 'notifications'] as const) {
      await announce(tx, { topic, projectId: null, userId: id });
    }
  });
}
