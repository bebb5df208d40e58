import type { Caller } from '../access/caller.ts';
import type { Control } from '../control.ts';
import { viewChannels } from './manage.ts';
import { botProblem } from './telegram/bot.ts';

/** How the caller's own channels and their projects' stand. It asks Telegram about the bot, and sends nothing to anyone. */
export async function probeChannels(
  control: Control,
  caller: Caller,
): Promise<{ name: string; problem: string | null }[]> {
  const channels = await viewChannels(control.prisma, caller, {});
  const ofBot = channels.some(({ webhook }) => !webhook) ? await botProblem(control) : null;
  return channels.map(({ webhook, name, project, failing }) => ({
    name: `${webhook ? 'Webhook' : 'Telegram'} ${name}${project ? ` in ${project.name}` : ''}`,
    problem: (webhook ? null : ofBot) ?? failing?.problem ?? null,
  }));
}
