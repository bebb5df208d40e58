/** A diff only passes through. It is the runner that decides whether one may leave its host. */
import type { Diff } from '@steward/core';
import type { Caller } from '../access/caller.ts';
import { enterCard } from '../access/roles.ts';
import { loadCard } from '../cards/card.ts';
import type { Control } from '../control.ts';
import { settingsOf } from '../projects/settings.ts';
import { Refusal } from '../refusal.ts';

export async function getDiff(
  { prisma, links }: Control,
  caller: Caller,
  { id, file }: { id: string; file?: string },
): Promise<Diff> {
  const project = await enterCard(prisma, caller, id, 'viewer');
  const { task, runner } = await loadCard(prisma, id);
  if (!task || !runner) throw new Refusal('CONFLICT', 'This card has not run, so it has no diff. Run it first.');
  if (!settingsOf(await prisma.project.findUniqueOrThrow({ where: { id: project.id } })).shipContent) {
    throw new Refusal(
      'CONFLICT',
      `${project.name} does not ship session content, so its diffs stay on ${runner.name}. Read it there, or switch on shipContent.`,
    );
  }
  const link = links.get(runner.id);
  if (!link) {
    throw new Refusal(
      'SERVICE_UNAVAILABLE',
      `The diff is on ${runner.name}, which is not connected. Start its runner, then try again.`,
    );
  }
  const diff = await link.ask({ ask: 'diff', taskId: id, file }, async (reply) => reply.diff);
  if (diff) return diff;
  throw new Refusal(
    'SERVICE_UNAVAILABLE',
    `${runner.name} has yet to hear that ${project.name} ships session content. Try again in a moment.`,
  );
}
