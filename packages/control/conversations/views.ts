import type { Conversation } from '@steward/db';
import type { ConversationView } from '@steward/protocol';
import type { Caller } from '../access/caller.ts';
import { inProjects, readableProjects } from '../access/roles.ts';
import type { Control } from '../control.ts';
import { iso, PROJECT_REF, RUNNER_REF } from '../store.ts';
import { unheard } from './utterances.ts';

function placeOf({ chatId, topicId }: Conversation): ConversationView['place'] {
  if (chatId === null) return 'desk';
  if (chatId > 0) return 'chat';
  return topicId === null ? 'group' : 'topic';
}

export async function listConversations(
  { prisma, links }: Control,
  caller: Caller,
  { project }: { project?: string },
): Promise<ConversationView[]> {
  const rows = await prisma.conversation.findMany({
    where: inProjects(await readableProjects(prisma, caller, project)),
    include: { project: PROJECT_REF, runner: RUNNER_REF, _count: { select: { utterances: { where: unheard() } } } },
    orderBy: [{ activeAt: 'desc' }, { id: 'asc' }],
  });
  return rows.map((row) => ({
    ...{ id: row.id, name: row.name, place: placeOf(row), project: row.project },
    runner: { ...row.runner, connected: links.has(row.runnerId) },
    waiting: row._count.utterances,
    activeAt: iso(row.activeAt),
  }));
}
