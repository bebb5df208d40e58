import type { Prisma } from '@steward/db';
import type { Caller } from '../access/caller.ts';
import type { Control } from '../control.ts';
import { PROJECT_REF } from '../store.ts';
import { botProblem } from './telegram/bot.ts';

/** A person's own channels, and their projects'. */
export const channelsOf = ({ id: userId }: Caller): Prisma.ChannelWhereInput => ({
  OR: [{ userId }, { project: { members: { some: { userId } } } }],
});

/** How each of the caller's channels stands. It asks Telegram about the bot, and sends nothing to anyone. */
export async function probeChannels(
  control: Control,
  caller: Caller,
): Promise<{ name: string; problem: string | null }[]> {
  const channels = await control.prisma.channel.findMany({
    where: channelsOf(caller),
    include: { project: PROJECT_REF },
    orderBy: { createdAt: 'asc' },
  });
  const ofBot = channels.some(({ kind }) => kind === 'telegram') ? await botProblem(control) : null;
  return channels.map(({ kind, name, project, problem }) => ({
    name: `${kind === 'telegram' ? 'Telegram' : 'Webhook'} ${name}${project ? ` in ${project.name}` : ''}`,
    problem: (kind === 'telegram' ? ofBot : null) ?? problem,
  }));
}
