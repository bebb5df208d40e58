import type { Caller } from '../access/caller.ts';
import type { Control } from '../control.ts';
import { viewChannels } from './manage.ts';
import { botProblem } from './telegram/bot.ts';

const KIND_NAMES: Record<string, string> = { push: 'Push to', telegram: 'Telegram', webhook: 'Webhook' };

/** How the caller's own channels and their projects' stand. It asks Telegram about the bot, and sends nothing to anyone. */
export async function probeChannels(
  control: Control,
  caller: Caller,
): Promise<{ name: string; problem: string | null }[]> {
  const channels = await viewChannels(control.prisma, caller, {});
  const ofBot = channels.some(({ kind }) => kind === 'telegram') ? await botProblem(control) : null;
  return channels.map(({ kind, name, project, failing }) => ({
    name: `${KIND_NAMES[kind]} ${name}${project ? ` in ${project.name}` : ''}`,
    problem: (kind === 'telegram' ? ofBot : null) ?? failing?.problem ?? null,
  }));
}
