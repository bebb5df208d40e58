/** Whether a person may see a session's terminal at this moment, and as what. */
import { hasRole } from '@steward/core';
import { NOT_SHIPPED, SESSION_OVER, type StreamOpening, type TerminalEnd, terminalEnd } from '@steward/protocol';
import { type Caller, isStillSignedIn } from '../access/caller.ts';
import type { Control } from '../control.ts';
import { settingsOf } from '../projects/settings.ts';

const SIGNED_OUT = terminalEnd('refused', 'You are signed out. Sign in again.');
export const NO_SUCH_SESSION = terminalEnd('refused', 'There is no such session in your projects. Check its address.');

export type Admission = { runnerId: string; opening: StreamOpening; mayControl: boolean };

export async function admit(control: Control, caller: Caller, id: string): Promise<Admission | TerminalEnd> {
  const { prisma } = control;
  if (!(await isStillSignedIn(control, caller))) return SIGNED_OUT;
  const members = { where: { userId: caller.id }, select: { role: true } };
  const select = { runnerId: true, project: { select: { id: true, settings: true, members } } };
  const card = await prisma.card.findUnique({ where: { id }, select });
  const found = card ?? (await prisma.slot.findUnique({ where: { id }, select }));
  const role = found?.project.members[0]?.role;
  if (!found || !role) return NO_SUCH_SESSION;
  if (!settingsOf(found.project).shipContent) return NOT_SHIPPED;
  if (!found.runnerId) return SESSION_OVER;

  const mayControl = card !== null && hasRole(role, 'operator');
  const subject = card ? { taskId: id, operator: mayControl ? caller.name : null } : { slotId: id };
  return { runnerId: found.runnerId, mayControl, opening: { say: 'open', projectId: found.project.id, subject } };
}
